//! The repository itself: its manual, and the shape of its source.

#[cfg(unix)]
mod docs;
mod layers;
