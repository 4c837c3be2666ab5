//! What a maintainer's options add to a verdict. Marks for a class never have any.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    #[default]
    Usual,
    /// It fails, as the list of known failures says that it does.
    KnownFailure,
    /// It passes, and is still listed in the file of this name.
    Fixed(String),
    /// It both passed and failed, with this sentence, in as many runs as these.
    Flaky { runs: u32, message: String },
}

impl Standing {
    /// What a report says of a case that passes all the same.
    pub fn sentence(&self) -> Option<String> {
        match self {
            Self::Usual | Self::KnownFailure => None,
            Self::Fixed(list) => Some(format!("This passes now, so remove it from {list}.")),
            Self::Flaky { runs, message } => {
                Some(format!("It both passed and failed in {runs} runs. When it failed: {message}"))
            }
        }
    }
}
