//! A fault of a case file, shown at the lines that cause it.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::base::diagnose;
use crate::base::fault::Fault;

/// A fault of a case file, and where in the file to show it.
pub struct Mistake {
    pub fault: Fault,
    /// The value or the `[[case]]` that is at fault. An empty span stands for the whole file.
    pub span: Range<usize>,
    /// If some keys are to blame, their lines are shown in place of the span.
    pub keys: Vec<&'static str>,
}

impl From<Fault> for Mistake {
    fn from(fault: Fault) -> Self {
        Self { fault, span: 0..0, keys: Vec::new() }
    }
}

impl Mistake {
    pub fn clash([first, second]: [&'static str; 2], reason: &str) -> Self {
        let fault = Fault::new(format!("`{first}` and `{second}` cannot go together")).help(reason);
        Self { keys: vec![first, second], ..fault.into() }
    }

    /// A key is looked for in the case, and then in the exercise, from which a case inherits.
    pub fn shown_in(self, path: &str, text: &str) -> Fault {
        let file = DeTable::parse(text).map(Spanned::into_inner).unwrap_or_default();
        let lists =
            ["case", "folder"].into_iter().filter_map(|key| file.get(key)?.get_ref().as_array());
        let case = lists.flat_map(|list| list.iter()).find(|case| case.span() == self.span);
        let tables = case.and_then(|case| case.get_ref().as_table()).into_iter().chain([&file]);
        let place = |key: &&str| tables.clone().find_map(|table| place_of(key, table));
        let mut spans: Vec<_> = self.keys.iter().filter_map(place).collect();
        if spans.is_empty() {
            spans.push(self.span);
        }
        diagnose::at(path, text, &spans, self.fault)
    }
}

fn place_of(key: &str, table: &DeTable) -> Option<Range<usize>> {
    let mut inner = table.values().map(Spanned::get_ref).filter_map(DeValue::as_table);
    let own = table.get_key_value(key).map(|(key, _)| key.span());
    own.or_else(|| inner.find_map(|table| place_of(key, table)))
}

/// Works on a value, and puts any fault at its place in the file.
pub fn within<T, U, E: Into<Mistake>>(
    value: &Spanned<T>,
    work: impl FnOnce(&T) -> Result<U, E>,
) -> Result<U, Mistake> {
    work(value.get_ref()).map_err(|fault| Mistake { span: value.span(), ..fault.into() })
}
