//! What staff decide, as against what the suite does, and the mark that follows from both.

pub mod adjustments;
mod flag;
mod grounds;
mod hand;
mod late;
mod mark;
mod penalty;
mod times;

pub use adjustments::{Adjustment, Adjustments, Ruling};
pub use flag::{Flag, FlagKind};
pub use grounds::Grounds;
pub use hand::{Assessment, DISAGREEMENT, HandMark, HandMarks, Remark};
pub use late::{LateRules, Timing};
pub use mark::{Mark, cell, is_settled, signed};
pub use penalty::Penalty;
