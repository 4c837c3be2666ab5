//! What a results folder remembers between runs.

pub mod changes;
mod folder;
mod lines;
mod migration;
mod opening;
mod options;
mod record;
mod references;
mod run;
mod shard;
mod sources;
mod summary;

pub use changes::Move;
pub use folder::{ResultStore, file_name};
pub use options::{Options, Setting};
pub use record::{Keys, Record};
pub use run::{CaseInfo, Class, LastRun, Shard};
pub use shard::Shards;
pub use sources::{SourceFile, Sources};
pub use summary::MarkSummary;
