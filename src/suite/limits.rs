//! The `[limits]` table, with its units.

use std::num::NonZeroU32;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Limits;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LimitsTable {
    /// CPU time, such as "2s" or "500ms".
    time: Option<Time>,
    /// Time on the clock.
    wall: Option<Time>,
    /// Resident memory, such as "256MB".
    memory: Option<Size>,
    /// The size of stdout and stderr together.
    output: Option<Size>,
    /// The size of the files written.
    disk: Option<Size>,
    /// Processes and threads at one moment.
    processes: Option<NonZeroU32>,
    /// The size of the stack. It counts as memory too.
    stack: Option<Size>,
}

impl LimitsTable {
    pub fn is_set(self) -> bool {
        let Self { time, wall, memory, output, disk, processes, stack } = self;
        time.or(wall).is_some()
            || memory.or(output).or(disk).or(stack).is_some()
            || processes.is_some()
    }

    /// These limits, then the exercise's, then the defaults.
    pub fn over(self, exercise: Self, defaults: Limits) -> Limits {
        let size = |own: Option<Size>, shared, default| own.or(shared).map_or(default, |s| s.0);
        let time = self.time.or(exercise.time).map_or(defaults.time, |time| time.0);
        let roomy_wall = (time * 3).max(time + Duration::from_secs(2));
        Limits {
            time,
            wall: self.wall.or(exercise.wall).map_or(roomy_wall, |wall| wall.0),
            memory: size(self.memory, exercise.memory, defaults.memory),
            output: size(self.output, exercise.output, defaults.output),
            disk: size(self.disk, exercise.disk, defaults.disk),
            processes: self.processes.or(exercise.processes).map_or(defaults.processes, u32::from),
            stack: self.stack.or(exercise.stack).map(|size| size.0),
            network: defaults.network,
        }
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
struct Time(Duration);

impl TryFrom<String> for Time {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let time = text.parse::<jiff::SignedDuration>().ok().and_then(|t| t.try_into().ok());
        let sensible = Duration::from_millis(1)..=Duration::from_secs(24 * 3600);
        let time = time.filter(|time| sensible.contains(time));
        time.map(Self)
            .ok_or("expected a time with its unit, from \"1ms\" to \"24h\", such as \"2s\"")
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
struct Size(u64);

impl TryFrom<String> for Size {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        // Teachers mean 1,024 by a kilobyte of memory, and `bytesize` would take 1,000.
        let binary = ["K", "M", "G"]
            .iter()
            .fold(text.to_uppercase(), |t, p| t.replace(&format!("{p}B"), &format!("{p}iB")));
        let size = binary.parse::<bytesize::ByteSize>().ok().filter(|_| binary.ends_with('B'));
        let size = size.map(|size| size.as_u64()).filter(|size| (1..=1 << 40).contains(size));
        size.map(Self)
            .ok_or("expected a size with its unit, from \"1B\" to \"1024GB\", such as \"256MB\"")
    }
}
