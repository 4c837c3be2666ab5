//! `fairmark mark`: a page on this machine where staff mark by hand.
//!
//! The [`server`] checks each request and hands it to the [`Desk`], which reads the folder afresh
//! and writes `rubric.csv`. The [`Updater`] then brings every other output up to date.

mod desk;
mod server;
mod updater;

pub use desk::Desk;
pub use server::MarkingServer;
pub use updater::Updater;
