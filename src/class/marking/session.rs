//! One marker's sitting: what they were given, and the folder as it was last read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::SystemTime;

use super::directory::Directory;
use super::masking::Masker;
use super::part::Part;
use crate::base::digest::Digest;
use crate::base::fault::{Fault, Result};
use crate::class::journal::{Author, Entry, Journal};
use crate::class::store::{LastRun, Record, ResultStore, Setting};

#[derive(Default)]
pub struct Settings {
    pub folder: PathBuf,
    pub marker: String,
    pub part: Part,
    /// A CSV with the students' sections and other names, in place of the gradebook.
    pub roster: Option<PathBuf>,
    /// Whether a page that has not chosen gets the names hidden.
    pub hides_names: bool,
}

pub struct Session {
    pub settings: Settings,
    pub store: ResultStore,
    pub run: LastRun,
    pub journal: Journal,
    pub directory: Directory,
    pub masker: Masker,
    /// The students of the marker's part.
    pub members: BTreeSet<String>,
    /// Each student's id, by their alias.
    ids: BTreeMap<String, String>,
    run_time: Option<SystemTime>,
}

impl Session {
    pub fn open(settings: Settings) -> Result<Self> {
        let store = ResultStore::peek(&settings.folder)?;
        let mut session = Self {
            run_time: store.last_run_time(),
            run: store.finished_run()?,
            journal: Journal::load(&settings.folder)?,
            directory: Directory::default(),
            masker: Masker::default(),
            members: BTreeSet::new(),
            ids: BTreeMap::new(),
            settings,
            store,
        };
        session.meet_the_class()?;
        session.settings.part.check(&session.run.class, &session.directory)?;
        Ok(session)
    }

    /// Reads whatever another server, a spreadsheet or a regrade has changed.
    pub fn refresh(&mut self) -> Result<()> {
        self.journal.catch_up(&self.settings.folder)?;
        let time = self.store.last_run_time();
        if time == self.run_time {
            return Ok(());
        }
        let old = std::mem::replace(&mut self.run, self.store.finished_run()?);
        let who = |run: &LastRun| {
            let all = run.summaries.values();
            all.map(|it| (it.person.clone(), it.team.clone(), it.is_empty)).collect::<Vec<_>>()
        };
        if who(&old) != who(&self.run) {
            self.meet_the_class()?;
        }
        self.run_time = time;
        Ok(())
    }

    fn meet_the_class(&mut self) -> Result<()> {
        let options = self.store.options()?.unwrap_or_default();
        let gradebook = options.path(Setting::Gradebook).filter(|path| path.exists());
        self.directory = Directory::read(&self.run, self.settings.roster.as_deref().or(gradebook))?;
        self.masker = Masker::new(&self.directory.names);
        self.members = self.settings.part.members(&self.run, &self.directory);
        self.ids = self.run.summaries.keys().map(|id| (alias(id), id.clone())).collect();
        Ok(())
    }

    /// The id of the student with this alias or id.
    pub fn id(&self, name: &str) -> Result<&String> {
        let by_id = || self.run.summaries.get_key_value(name).map(|(id, _)| id);
        let found = self.ids.get(name).or_else(by_id);
        found.ok_or_else(|| Fault::new("this student is not in the download"))
    }

    pub fn label(&self, id: &str, is_hidden: bool) -> String {
        match self.run.summaries.get(id).filter(|_| !is_hidden) {
            Some(summary) => summary.person.label(),
            None => format!("Student {}", &alias(id)[..6]),
        }
    }

    pub fn record(&self, id: &str) -> Result<Record> {
        self.store.record(id)?.ok_or_else(|| {
            Fault::new("this student's results are lost")
                .help("run the same `fairmark grade` again")
        })
    }

    /// The students whom a version's comment is written to.
    pub fn addressees<'a>(&'a self, entry: &'a Entry) -> Vec<&'a str> {
        match entry.student.as_str() {
            "" => self.journal.ever_given(&entry.mark).collect(),
            student => vec![student],
        }
    }

    pub fn author(&self) -> Author {
        let class = &self.run.class;
        let exercises = self.settings.part.exercises(class);
        let with_rubric = || exercises.iter().filter(|id| !class.rubric_of(id).is_empty());
        let summaries = self.members.iter().filter_map(|id| self.run.summaries.get(id));
        let pieces = summaries
            .filter(|summary| !summary.is_empty)
            .map(|summary| with_rubric().filter(|id| !summary.missing.contains(id)).count());
        Author { assigned: Some(pieces.sum()), ..Author::now(&self.settings.marker, "the page") }
    }
}

/// Stands for a student in all that the page asks, and in place of a hidden name.
pub fn alias(id: &str) -> String {
    Digest::default().part(id).finish()[..16].to_owned()
}
