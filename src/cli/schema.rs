//! `fairmark schema`: the JSON Schema of a case file, for editors.

use super::output::{Status, print_json};
use crate::base::fault::Result;

pub fn run() -> Result<Status> {
    print_json(crate::suite::schema().as_value())?;
    Ok(Status::Success)
}
