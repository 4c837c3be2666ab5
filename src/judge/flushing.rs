//! Names text that a program printed, and did not flush.

use bstr::ByteSlice;

use super::Run;
use super::explain::source;
use crate::base::text::quote;
use crate::model::{Blame, End, File, Judgement};

pub fn how_to_flush(sources: &[File]) -> String {
    let own = source::diagnostics(sources).and_then(|own| own.flush.as_deref());
    let with = own.map(|how| format!(", with {how}")).unwrap_or_default();
    format!("Printed text waits in a buffer, so flush it before you go on{with}.")
}

/// `whole` is what the program printed when nothing was held back, which was right.
pub fn unflushed(run: &Run, whole: &[u8], mut judgement: Judgement) -> Judgement {
    let got = &run.actual.stdout;
    let same = got.iter().zip(whole).take_while(|(a, b)| a == b).count();
    let word = whole[..same].rfind_byteset(b" \n").map_or(0, |blank| blank + 1);
    let start = if same == got.len() { same } else { word };
    let line =
        |text: &[u8]| text[start..].lines().find(|line| !line.is_empty()).unwrap_or(b"\n").to_vec();
    let (mut text, mut result) = (line(whole), "never came out");
    if run.actual.end == End::WaitingForInput {
        result = "had not come out when the program waited for the answer";
    } else if got.len() > whole.len() {
        (text, result) = (line(got), "came out again from a child process");
    } else if let Some(late) = (1..=text.len().min(200))
        .rfind(|&len| got[start..].contains_str(&text[..len]))
        .filter(|_| got.len() == whole.len())
    {
        text.truncate(late);
        result = "came out too late";
    }
    judgement.message =
        format!("Your program printed {} but did not flush it, so it {result}.", quote(text));
    judgement.evidence.advice = Some(how_to_flush(run.sources));
    judgement.blaming(Blame::Known)
}
