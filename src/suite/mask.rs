//! The `mask` key: parts of the output that differ from run to run, such as times.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::AlsoRule;

/// A time of day, or a length of time with its unit.
const TIME: &str = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?|\d+(?:\.\d+)?(?:e-?\d+)? ?(?:[nuµm]?s|secs?|(?:nano|micro|milli)?seconds?)(?-u:\b)";
const DATE: &str = r"\d{4}-\d\d-\d\d|\d{1,2}[/.]\d{1,2}[/.]\d{4}|(?:[A-Z][a-z]{2},? )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* +\d{1,2}(?:,? \d{4})?";
/// Words that announce a process id. Any other number is still compared.
const BEFORE_PID: &str = r"(?i:pid|process(?: id)?|child|parent)(?: is|[^\w\n]){0,4}";
/// As C and Python print an address, and as Java prints an object that has no `toString`.
const ADDRESS: &str = r"0x[0-9a-fA-F]+|@[0-9a-f]{5,8}";

/// "time", "date", "pid", "address", or a regex of your own as { pattern = '…' }.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected \"time\", \"date\", \"pid\", \"address\" or { pattern = '…' }")]
pub enum MaskTable {
    Named(MaskName),
    Own { pattern: String },
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MaskName {
    Time,
    Date,
    Pid,
    Address,
}

#[derive(Deserialize)]
#[serde(try_from = "MaskTable")]
pub struct Mask(pub AlsoRule);

impl TryFrom<MaskTable> for Mask {
    type Error = String;

    fn try_from(table: MaskTable) -> Result<Self, String> {
        match table {
            MaskTable::Named(MaskName::Time) => AlsoRule::mask(None, TIME),
            MaskTable::Named(MaskName::Date) => AlsoRule::mask(None, DATE),
            MaskTable::Named(MaskName::Pid) => AlsoRule::mask(Some(BEFORE_PID), r"\d+"),
            MaskTable::Named(MaskName::Address) => AlsoRule::mask(None, ADDRESS),
            MaskTable::Own { pattern } => AlsoRule::mask(None, &pattern),
        }
        .map(Self)
    }
}
