//! The steps that only a Python script needs: opening a notebook, and finding where values go.

use super::{Builder, Subject};
use crate::base::fault::{Context, Fault, Result};
use crate::language::ToolCommand;
use crate::language::python::{Survey, notebook};
use crate::model::{BuildError, File};

impl Builder<'_> {
    /// Replaces a notebook's JSON with its script.
    pub(super) fn open_notebook(&self, main: &mut File) -> Result<Result<(), BuildError>> {
        let script = match notebook::script(main) {
            Ok(script) => File::new("notebook.py", script.text),
            Err(why) => return Ok(Err(BuildError::Unreadable(why))),
        };
        Ok(self.one_product(notebook::check_command(&script)?)?.map(|bytes| main.bytes = bytes))
    }

    /// It is made when a case first needs it.
    pub fn survey<'a>(&self, subject: &'a Subject) -> Result<&'a Survey> {
        let survey = subject.survey.get_or_init(|| {
            let failed = || "cannot find the script's variables";
            let json = self.one_product(Survey::command(&subject.sources[0])?)?;
            serde_json::from_slice(&json.map_err(|_| Fault::new(failed()))?).context(failed)
        });
        survey.as_ref().map_err(Fault::clone)
    }

    fn one_product(
        &self,
        (command, files): (ToolCommand, Vec<File>),
    ) -> Result<Result<Vec<u8>, BuildError>> {
        let products = self.compile(command, &files)?;
        Ok(products.map(|mut products| products.pop().map(|file| file.bytes).unwrap_or_default()))
    }
}
