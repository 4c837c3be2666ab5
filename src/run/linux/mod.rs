//! The Linux sandbox: the `namespaces`, `landlock` and `user` levels.
//!
//! Walls are slow to build and quick to reuse. So the harness starts copies of itself, called
//! wardens, each of which builds its walls once and then runs one job after another inside them:
//!
//! ```text
//! worker thread ──socket──> warden ──vfork and exec──> job
//!   (pool.rs)     (wire.rs)  (warden/, walls from confine/)
//! ```
//!
//! A warden lives until its socket closes, so nothing outlives the harness, however that ends.

mod confine;
mod pool;
mod refusals;
mod view;
mod warden;
mod wire;

pub use pool::Pool;
pub use view::is_public;
pub use warden::serve_if_asked;
