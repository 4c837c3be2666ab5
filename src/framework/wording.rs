//! One way to say what an assertion wanted, and what it met.

/// A failure's first line goes into a sentence, and the other lines below it.
const LONGEST_SENTENCE: usize = 160;

pub fn expected(claim: &str, values: &str) -> String {
    match claim.len() + values.len() > LONGEST_SENTENCE || values.contains('\n') {
        true => format!("expected {claim}, but got the values below\n{values}"),
        false => format!("expected {claim}, but got {values}"),
    }
}
