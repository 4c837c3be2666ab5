//! Copies an exercise's `[[tests]]`, with or without the hidden ones.

use std::collections::HashSet;
use std::sync::Arc;

use toml::{Table, Value};

use crate::base::fault::{Context, Result};
use crate::framework;
use crate::model::{Action, Case, Exercise, File, ListedTest, Outcome, TestList, TestSet};
use crate::snapshot;
use crate::suite::{list_name, unique_name};

/// Rewrites the tables to hold only the public tests, and returns their files and their lists.
/// `public` is the exercise without its hidden cases.
pub fn public_part(public: &Exercise, table: &mut Table) -> Result<Vec<File>> {
    let Some(Value::Array(tables)) = table.remove("tests") else { return Ok(Vec::new()) };
    let (mut kept, mut files, mut names) = (Vec::new(), Vec::new(), HashSet::new());
    for ((mut keys, listing), set) in
        tables.into_iter().zip(&public.test_lists).zip(public.test_sets())
    {
        let mut copy = without_hidden_tests(set, public);
        let Some(table) = keys.as_table_mut().filter(|_| !copy.list.tests.is_empty()) else {
            continue;
        };
        table.retain(|key, _| key != "points");
        table.insert(
            "files".into(),
            copy.files.iter().map(|file| &*file.path).collect::<Vec<_>>().into(),
        );
        kept.push(keys);

        copy.name = unique_name(&list_name(&copy.files), &mut names);
        files.extend_from_slice(&copy.files);
        let stdout =
            toml::to_string(&copy.list).context(|| "cannot write the list of tests")?.into();
        let case = Case {
            name: copy.name.clone(),
            action: Action::ListTests(Arc::new(copy)),
            ..listing.clone()
        };
        let text =
            snapshot::file_text(&public.id, &case, &Outcome { stdout, ..Outcome::default() });
        files.push(File::new(snapshot::path(&public.id, &case.name), text));
    }
    table.extend((!kept.is_empty()).then(|| ("tests".to_owned(), kept.into())));
    Ok(files)
}

fn without_hidden_tests(set: &TestSet, public: &Exercise) -> TestSet {
    let tests = public.cases.iter().filter_map(|case| match &case.action {
        Action::Test(test) if test.set.name == set.name => {
            Some(ListedTest { points: Some(case.points), ..test.listed().clone() })
        }
        _ => None,
    });
    let list = TestList { tests: tests.collect(), cuts: Vec::new(), ..set.list.clone() };
    let moved = |file: File| File {
        path: framework::of(set).exported_path(&file, set, &public.id),
        ..file
    };
    let files = set.files_for(false).into_iter().map(moved).collect();
    TestSet { files, list, ..set.clone() }
}
