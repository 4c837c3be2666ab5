//! `fairmark mark`: a page on this machine where staff mark by hand.
//!
//! The [`server`] checks each request and hands it to the [`MarkingApi`], which answers from the
//! folder as it is, and adds each change to the journal. The [`Updater`] then brings `rubric.csv`
//! and every other output up to date.

mod address;
mod alike;
mod api;
mod changes;
mod directory;
mod masking;
mod part;
mod responses;
mod server;
mod session;
mod updater;

pub use api::MarkingApi;
pub use part::Part;
pub use server::MarkingServer;
pub use session::Settings;
pub use updater::Updater;
