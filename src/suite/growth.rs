//! The `growth` key: makes one case into a case for each size of input.

use std::num::NonZeroU32;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::fault::{Fault, Result};
use crate::base::text::grouped;
use crate::language;
use crate::model::grammar::Rule;
use crate::model::{
    Action, Case, Exchange, Exercise, Expect, Generator, Growth, GrowthClass, Origin, Repl,
    SizedCase,
};

/// The variable or the rule that holds the size.
const SIZE: &str = "n";
const MOST_SIZES: usize = 8;
/// Start-up is timed on an input this many times smaller than the smallest size.
const BASELINE_SHARE: usize = 16;

/// How the time may grow with the size of the input.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GrowthTable {
    /// The values of `n`, smallest first, such as [2000, 32000].
    sizes: Vec<NonZeroU32>,
    /// The steepest growth that passes: "n log n", "n^2" or "n^3".
    #[schemars(with = "String")]
    at_most: GrowthClass,
}

impl GrowthTable {
    /// `case` is the same case as it is read without this key.
    pub fn apply(&self, case: &Case, exercise: &Exercise) -> Result<Case> {
        let at = |size| {
            let case = match case.repl() {
                Some(repl) => with_variable(case, repl, exercise, size)?,
                None => generated(case, exercise.generator.as_ref(), size)?,
            };
            Ok(SizedCase { size, case })
        };
        let sizes = self.sizes()?.into_iter().map(at).collect::<Result<Vec<_>>>()?;
        if sizes[0].case.input_stamp() == sizes[1].case.input_stamp() {
            return Err(Fault::new("the generator makes the same input for each size")
                .help("use the rule `n` for how many items there are"));
        }
        // A rule may have no input that is so small.
        let baseline = at((sizes[0].size / BASELINE_SHARE).max(1)).ok();
        let growth = Growth { at_most: self.at_most, baseline, sizes };
        Ok(Case { action: Action::Growth(Arc::new(growth)), ..case.clone() })
    }

    /// A run at the smallest size is often too quick to time, and in Java mostly warms up. So a
    /// quarter of the largest size is timed too, as a multiple of the one below it.
    fn sizes(&self) -> Result<Vec<usize>> {
        let mut sizes: Vec<_> = self.sizes.iter().map(|size| size.get() as usize).collect();
        let is_rising = sizes.is_sorted_by(|a, b| a < b);
        if !is_rising || !(2..=MOST_SIZES).contains(&sizes.len()) || sizes[0] < 2 {
            let cause =
                format!("`sizes` needs from 2 to {MOST_SIZES} numbers that rise, all over 1");
            return Err(Fault::new(cause).help("for example, `sizes = [2000, 32000]`"));
        }
        let (below, largest) = (sizes[sizes.len() - 2], sizes[sizes.len() - 1]);
        if i32::try_from(largest).is_err() {
            let limit = grouped(i32::MAX as usize);
            return Err(Fault::new(format!("a size is over the limit of {limit}")));
        }
        let quarter = largest / Growth::LEAST_STEP / below * below;
        if quarter > below {
            sizes.insert(sizes.len() - 1, quarter);
        }
        Ok(sizes)
    }
}

/// The lines, after one that sets the size.
fn with_variable(case: &Case, repl: &Repl, exercise: &Exercise, size: usize) -> Result<Case> {
    let words = |line: &String| {
        line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == SIZE)
    };
    if !repl.lines.iter().any(words) {
        return Err(Fault::new("these lines do not use `n`, so every size would be the same")
            .help("`n` holds the size, as in `>>> len(dedup(list(range(n))))`"));
    }
    let language = language::of_any(&exercise.file).ok_or_else(|| {
        Fault::new(format!("{} is in no language that has a `repl`", exercise.file))
    })?;
    let code = language.grammar().facts().integer_variable.replace("{name}", SIZE);
    let code = code.replace("{value}", &size.to_string());
    let mut case = case.clone();
    if let Expect::Inline { stdout, .. } = &mut case.expect {
        stdout.splice(..0, Exchange { code: code.clone(), shown: Vec::new() }.text().into_bytes());
    }
    let lines = [code].into_iter().chain(repl.lines.clone()).collect();
    Ok(Case { action: Action::Repl(Repl { lines }), ..case })
}

fn generated(case: &Case, generator: Option<&Generator>, size: usize) -> Result<Case> {
    let rules = generator.and_then(|generator| match &generator.origin {
        Origin::Grammar(grammar) if grammar.rules.contains_key(SIZE) => Some((generator, grammar)),
        _ => None,
    });
    let (generator, grammar) = rules.ok_or_else(|| {
        Fault::new("`growth` has no way to make an input of each size")
            .help("add a `repl` that uses `n`, or a [generator] that has a rule named `n`")
    })?;
    let mut grammar = grammar.clone();
    grammar.rules.insert(SIZE.into(), Rule::literal(size));
    let drawn = grammar.draw(0).map_err(|fault| Fault {
        cause: format!("the generator fails with n = {}: {}", grouped(size), fault.cause),
        help: Some("ask for smaller sizes, or make the input in a `repl`".into()),
    })?;
    Ok(Case { name: case.name.clone(), ..generator.case(case, &drawn.texts)? })
}
