//! What `check` reports, to people and to services.

mod check;
mod log;
mod reports;
