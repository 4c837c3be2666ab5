//! The names of files inside a submission or a job's folder. These always use `/`.

use globset::{GlobBuilder, GlobSet};

/// The last part of a path.
pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// All but the last part of a path. It is empty, or ends in `/`.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - name(path).len()]
}

/// The path that `relative` leads to from a folder. `a/` and `../b` give `b`.
pub fn join(folder: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split_terminator('/').chain(relative.split('/')) {
        match part {
            "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Whether two files cannot both exist: they have one path, or one is a folder of the other.
pub fn collide(a: &str, b: &str) -> bool {
    let rest = a.strip_prefix(b).or(b.strip_prefix(a));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// A name's stem, and its extension with the dot.
pub fn split(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').filter(|dot| *dot > 0).unwrap_or(name.len()))
}

/// A test for the paths that fit any of the patterns. `*` and `?` match within one folder, and `**`
/// across folders. A malformed pattern fits nothing.
pub fn matcher<'a>(patterns: impl IntoIterator<Item = &'a String>) -> impl Fn(&str) -> bool {
    let set = glob_set(patterns);
    move |path| set.is_match(path)
}

fn glob_set<'a>(patterns: impl IntoIterator<Item = &'a String>) -> GlobSet {
    // globset takes `**` for two plain stars unless it stands between slashes.
    let glob = |text: &String| {
        let text = text.replace("**.", "**/*.");
        GlobBuilder::new(&text).literal_separator(true).empty_alternates(true).build().ok()
    };
    GlobSet::new(patterns.into_iter().filter_map(glob)).unwrap_or_default()
}

/// What makes a pattern of a name.
pub const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// A path or a pattern as a person may type it, on any system, in the form that is used here.
pub fn as_typed(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").trim_end_matches('/').to_owned()
}

/// A test for the paths that a pattern fits, or that lie in a folder which it fits.
pub fn picker(pattern: &str) -> impl Fn(&str) -> bool + use<> {
    let pattern = pattern.to_owned();
    let globs = [pattern.clone(), format!("{pattern}/**")];
    let set = pattern.contains(WILDCARDS).then(|| glob_set(&globs));
    move |path| {
        path.strip_prefix(&pattern).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            || set.as_ref().is_some_and(|set| set.is_match(path))
    }
}

/// The indices of the names that a user's word stands for. A whole name stands only for itself.
pub fn pick(word: &str, names: &[&str]) -> Vec<usize> {
    let fitting = |fits: &dyn Fn(&str) -> bool| -> Vec<_> {
        (0..names.len()).filter(|&index| fits(names[index])).collect()
    };
    let exact = fitting(&|name| name == word);
    if exact.is_empty() { fitting(&picker(&as_typed(word))) } else { exact }
}

#[cfg(test)]
mod tests {
    #[test]
    fn patterns_respect_folders() {
        let matches = |pattern: &str, path| super::matcher([&pattern.to_owned()])(path);
        assert!(matches("*.h", "é.h") && matches("src/?.c", "src/a.c"));
        assert!(matches("**/*.h", "a.h") && matches("**.h", "a/b/c.h"));
        assert!(!matches("*.h", "old/a.h") && !matches("*.h", "a.hpp"));
        assert!(matches("*", "a") && !matches("*", "a/b") && matches("src/**", "src/a/b"));
        assert!(!matches("**/a.h", "ba.h") && !matches("a?b", "a/b") && !matches("a", ""));
    }
}
