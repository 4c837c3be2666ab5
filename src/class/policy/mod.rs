//! What staff decide, as against what the suite does, and the mark that follows from both.

pub mod adjustments;
mod circumstances;
mod flag;
mod hand;
mod late;
mod mark;
mod penalty;
mod times;

pub use adjustments::{Adjustment, Adjustments, Decision};
pub use circumstances::Circumstances;
pub use flag::{Flag, FlagKind};
pub use hand::{Assessment, DISAGREEMENT, HandMark, HandMarks, Remark};
pub use late::{Cost, LateRules, Timing};
pub use mark::{Mark, cell, is_settled, signed};
pub use penalty::Penalty;
