//! Numbers and phrases as a first-year student would want to read them.

/// Where the values came from.
#[derive(Clone, Copy)]
pub enum Delivery {
    Printed,
    Returned,
}

impl Delivery {
    pub fn did(self) -> &'static str {
        match self {
            Self::Printed => "you printed",
            Self::Returned => "your function returned",
        }
    }

    pub fn right_ones_do(self) -> &'static str {
        match self {
            Self::Printed => "right programs print",
            Self::Returned => "right ones return",
        }
    }
}

pub fn rate(false_failure_rate: f64) -> String {
    // Two figures, rounded down so that the claim stays true.
    let runs = (1.0 / false_failure_rate * (1.0 + 1e-12)) as u64;
    let unit = 10_u64.pow(runs.ilog10() - 1);
    format!(
        "A right program fails this check less than once in {} runs.",
        grouped(runs / unit * unit)
    )
}

/// "0.09 to 0.14": with few decimals, but enough to show that `outside` is not between the two.
pub fn band(low: f64, high: f64, outside: f64) -> String {
    let show = |places: usize| [low, high].map(|end| format!("{end:.places$}"));
    let is_clear = |places: &usize| {
        let [from, to] = show(*places).map(|end| end.parse().unwrap_or(f64::NAN));
        let faithful = (from - low).abs().max((to - high).abs()) <= (high - low) / 10.0;
        faithful && !(from..=to).contains(&outside)
    };
    let [from, to] = show((0..12).find(is_clear).unwrap_or(12));
    if from == to { from } else { format!("{from} to {to}") }
}

/// "1 trial", "5,000 trials"
pub fn counted(number: u64, noun: &str) -> String {
    crate::base::text::count(number as usize, noun)
}

pub fn grouped(number: u64) -> String {
    crate::base::text::grouped(number as usize)
}
