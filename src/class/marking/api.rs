//! What the marking page can ask for and change. Each answer is true of the folder as it is,
//! whatever another server, a spreadsheet or a regrade has just done.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::changes::Made;
use super::responses::Viewer;
use super::session::{Session, Settings};
use crate::base::fault::Result;
use crate::class::journal::Journal;
use crate::class::rubric::{Markbook, attribute};

pub struct MarkingApi {
    session: Mutex<Session>,
    /// On the merge of `rubric.csv` at the start.
    pub notes: Vec<String>,
}

impl MarkingApi {
    /// A mistake in `rubric.csv` shows here, before any page opens.
    pub fn open(settings: Settings) -> Result<Self> {
        let session = Session::open(settings)?;
        let Session { store, run, settings, .. } = &session;
        let (class, people, marker) = (&run.class, &run.people(), &settings.marker);
        let notes = Markbook { store, class, people, last_run: Some(run), marker }.sync(&[])?.notes;
        Ok(Self { session: Mutex::new(session), notes })
    }

    /// `hides_names` is the page's choice, if it has made one. No fault gives a hidden name away.
    pub(super) fn view<T>(
        &self,
        hides_names: Option<bool>,
        show: impl FnOnce(&Viewer) -> Result<T>,
    ) -> Result<T> {
        let mut session = self.session();
        let refreshed = session.refresh();
        let hides_names = hides_names.unwrap_or(session.settings.hides_names);
        let viewer = Viewer { session: &session, hides_names };
        refreshed.and_then(|()| show(&viewer)).map_err(|fault| viewer.fault(&fault))
    }

    /// All the changes are on disk when this returns, or else none is.
    pub(super) fn change(
        &self,
        make: impl FnOnce(&mut Session) -> Result<Vec<Made>>,
    ) -> Result<Vec<Made>> {
        let session = &mut *self.session();
        let _lock = Journal::lock(&session.settings.folder)?;
        session.refresh()?;
        let made = make(session)?;
        attribute(&mut session.journal, &session.store, &session.run)?;
        session.journal.save(&session.settings.folder)?;
        Ok(made)
    }

    pub(super) fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
