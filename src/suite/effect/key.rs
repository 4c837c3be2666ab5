//! The refusal of one key.

use crate::base::fault::Fault;
use crate::suite::mistake::Mistake;

/// A key, whether it is set, whether it has an effect, and what it needs to have one.
type Key = (&'static str, bool, bool, &'static str);

pub fn refuse_idle(keys: &[Key], place: &str) -> Result<(), Mistake> {
    let Some((key, .., needs)) = keys.iter().find(|(_, is_set, acts, _)| *is_set && !acts) else {
        return Ok(());
    };
    let fault = Fault::new(format!("`{key}` has no effect on {place}"))
        .help(format!("it needs {needs}; remove it, or move it to where it has that"));
    Err(Mistake { keys: vec![key], ..fault.into() })
}
