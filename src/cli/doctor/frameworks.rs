//! The part of `fairmark doctor` on test frameworks, and on the libraries that a suite's tests need.

use crate::base::text::visible;
use crate::framework::{self, Requirement};
use crate::model::Exercise;
use crate::run::Runner;

pub fn line(Requirement { name, found, install }: &Requirement) -> String {
    let state = if *found { "found".into() } else { format!("not found: {}", visible(install)) };
    format!("  {:<17} {state}\n", visible(name))
}

pub fn examine(runner: &Runner, exercises: &[Exercise]) -> Vec<Requirement> {
    let mut all = Vec::new();
    for framework in framework::ALL {
        let sets = exercises.iter().flat_map(Exercise::framework_sets);
        let sets: Vec<_> = sets.filter(|set| set.framework == framework.profile().name).collect();
        for requirement in framework.requirements(runner, &sets) {
            all.extend((!all.contains(&requirement)).then_some(requirement));
        }
    }
    all
}
