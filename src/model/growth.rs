//! How steeply a program's time may rise with the size of its input.

use std::fmt;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum GrowthClass {
    NLogN,
    Quadratic,
    Cubic,
}

impl GrowthClass {
    pub const ALL: [Self; 3] = [Self::NLogN, Self::Quadratic, Self::Cubic];

    /// The power of n, without the logarithm.
    pub fn power(self) -> i32 {
        match self {
            Self::NLogN => 1,
            Self::Quadratic => 2,
            Self::Cubic => 3,
        }
    }

    pub fn steps(self, size: usize) -> f64 {
        let n = size as f64;
        n.powi(self.power()) * if self == Self::NLogN { n.log2() } else { 1.0 }
    }

    /// The steps of the next steeper class, from which timing has to tell this one.
    pub fn steps_of_next(self, size: usize) -> f64 {
        (size as f64).powi(self.power() + 1)
    }
}

impl fmt::Display for GrowthClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NLogN => "n log n",
            Self::Quadratic => "n²",
            Self::Cubic => "n³",
        })
    }
}

impl TryFrom<String> for GrowthClass {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let text = text.to_lowercase().replace("**", "^");
        let signs = text.trim().trim_start_matches('o').chars();
        let signs: String = signs.filter(|c| !c.is_whitespace() && !"()*·".contains(*c)).collect();
        match signs.as_str() {
            "nlogn" => Ok(Self::NLogN),
            "n^2" | "n²" => Ok(Self::Quadratic),
            "n^3" | "n³" => Ok(Self::Cubic),
            "n" => Err("timing cannot tell n from n log n, so write \"n log n\""),
            "1" | "logn" => Err("one such step is too quick to time: \
                do it n times over, and write \"n log n\""),
            _ => Err("expected \"n log n\", \"n^2\" or \"n^3\""),
        }
    }
}
