//! Isolation, limits and the trouble of the machine itself.

pub mod containment;
mod labs;
mod limits;
mod machine;
