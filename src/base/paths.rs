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
    // globset takes `**` for two plain stars unless it stands between slashes.
    let glob = |text: &String| {
        GlobBuilder::new(&text.replace("**.", "**/*.")).literal_separator(true).build().ok()
    };
    let set = GlobSet::new(patterns.into_iter().filter_map(glob)).unwrap_or_default();
    move |path| set.is_match(path)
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
