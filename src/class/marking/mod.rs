//! `fairmark mark`: a page on this machine where staff mark by hand.
//!
//! The [`server`] checks each request and hands it to the [`MarkingApi`], which reads the folder afresh
//! and writes `rubric.csv`. The [`Updater`] then brings every other output up to date.

mod api;
mod server;
mod updater;

pub use api::MarkingApi;
pub use server::MarkingServer;
pub use updater::Updater;
