//! The steps that only a script needs: checking a document's cells, and finding where values go.

use super::{Builder, Subject};
use crate::base::fault::{Context, Fault, Result};
use crate::language::variables::{Survey, Variables};
use crate::language::{ToolCommand, document};
use crate::model::{BuildError, Exercise, File};

impl Builder<'_> {
    /// Replaces a document with its source, and says what kind it was. Other files are left alone.
    pub(super) fn open_document(
        &self,
        main: &mut File,
        exercise: &Exercise,
    ) -> Result<Result<Option<&'static dyn document::Document>, BuildError>> {
        let Some(kind) = document::of(&main.path) else { return Ok(Ok(None)) };
        let source = match kind.extract(main, exercise) {
            Some(Ok(extracted)) => extracted.source,
            Some(Err(why)) => return Ok(Err(BuildError::Unreadable(why))),
            None => return Ok(Ok(None)),
        };
        tracing::info!("{} is graded as the source in its cells", main.path);
        Ok(self.one_product(kind.check_command(&source)?)?.map(|checked| {
            main.bytes = checked;
            Some(kind)
        }))
    }

    /// It is made when a case first needs it.
    pub fn survey<'a>(
        &self,
        subject: &'a Subject,
        variables: &dyn Variables,
    ) -> Result<&'a Survey> {
        let survey = subject.survey.get_or_init(|| {
            let failed = || "cannot find the script's variables";
            let json = self.one_product(variables.survey_command(&subject.sources[0])?)?;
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
