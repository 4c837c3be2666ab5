//! Ways to make a compiler faster that cannot change what it accepts.

use std::ffi::OsString;

use crate::model::CompileServer;

pub enum Shortcut {
    /// A compiler that stays running does the work.
    Server(CompileServer),
    /// A header that every source file includes anyway is compiled once, for all submissions.
    Prelude(Prelude),
}

pub struct Prelude {
    /// The contents of [`Self::HEADER`].
    pub text: String,
    /// Makes [`Self::COMPILED`] from it.
    pub command: Vec<OsString>,
    /// More options for a build that uses it. They leave the executable the same, byte for byte.
    pub options: Vec<OsString>,
}

impl Prelude {
    pub const HEADER: &str = "fairmark-prelude.h";
    pub const COMPILED: &str = "fairmark-prelude.h.gch";
}
