//! Stands in for the Linux sandbox on other systems.

use std::io;
use std::path::{Path, PathBuf};

use crate::model::{Counterpart, Isolation, Job, Outcome};

pub enum Pool {}

impl Pool {
    pub fn new(_level: Isolation, _secrets: Vec<PathBuf>) -> io::Result<Self> {
        Err(io::Error::other("it needs Linux"))
    }

    pub fn caveat(&self) -> Option<&'static str> {
        match *self {}
    }

    pub fn run_joined(&self, _job: &Job, _other: &Counterpart) -> io::Result<[Outcome; 2]> {
        match *self {}
    }

    pub fn run(&self, _job: &Job) -> io::Result<Outcome> {
        match *self {}
    }
}

pub fn is_public(_path: &Path) -> bool {
    true
}

pub fn serve_if_asked() {}
