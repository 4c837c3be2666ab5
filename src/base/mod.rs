//! What every other layer uses: faults, text, the disk, digests and parallel work.

pub mod diagnose;
pub mod digest;
pub mod disk;
pub mod encoding;
pub mod fault;
pub mod parallel;
pub mod paths;
pub mod patterns;
pub mod text;
