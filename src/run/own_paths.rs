//! Makes a job's folders look the same on every machine.
//!
//! Only the `namespaces` level can give them fixed paths. At the other levels, wherever a program
//! prints or writes the real path of one, the fixed path is put in its place.

use std::path::Path;

use bstr::ByteSlice;

use crate::model::{Channel, Job, Outcome, Purpose, Written};

pub const WORK: &str = "/job-folder";
pub const TEMPORARY: &str = "/tmp";

/// Each pair is the real path of a folder and its fixed path.
pub fn standardise(outcome: &mut Outcome, job: &Job, folders: &[(&Path, &str)]) {
    for &(real, fixed) in folders.iter().filter(|(real, fixed)| real.as_os_str() != *fixed) {
        let real = real.as_os_str().as_encoded_bytes();
        for channel in [Channel::Stdout, Channel::Stderr] {
            in_stream(outcome, channel, real, fixed);
        }
        // A change of length would break a binary file, or whatever a build makes.
        for written in outcome.files.values_mut().filter(|_| job.purpose != Purpose::Build) {
            if let Written::Regular { bytes, .. } = written
                && bytes.contains_str(real)
                && bytes.is_utf8()
                && !bytes.contains(&0)
            {
                *bytes = bytes.replace(real, fixed);
            }
        }
    }
}

/// The events divide the stream into pieces, so their lengths have to follow the change.
fn in_stream(outcome: &mut Outcome, channel: Channel, real: &[u8], fixed: &str) {
    let stream = if channel == Channel::Stdout { &mut outcome.stdout } else { &mut outcome.stderr };
    let starts: Vec<_> = stream.find_iter(real).collect();
    if starts.is_empty() {
        return;
    }
    *stream = stream.replace(real, fixed);
    let (mut old_end, mut new_end) = (0, 0);
    for event in outcome.events.iter_mut().filter(|event| event.channel == channel) {
        old_end += event.len;
        // A path that two pieces share goes to the first of them.
        let paths = starts.partition_point(|&start| start < old_end);
        let last_path_end = starts[..paths].last().map_or(0, |start| start + real.len());
        let end = old_end.max(last_path_end) - paths * real.len() + paths * fixed.len();
        event.len = end - std::mem::replace(&mut new_end, end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Event;

    #[test]
    fn the_events_still_cover_the_stream() {
        let event = |channel, len| Event { channel, len };
        let (out, typed) = (Channel::Stdout, Channel::Typed);
        let mut outcome = Outcome {
            stdout: b"a /x/job b /x/job c".into(),
            events: vec![event(out, 9), event(typed, 2), event(out, 4), event(out, 6)],
            ..Outcome::default()
        };
        in_stream(&mut outcome, out, b"/x/job", "/w");
        assert_eq!(outcome.stdout, b"a /w b /w c");
        assert_eq!(outcome.events.iter().map(|event| event.len).collect::<Vec<_>>(), [5, 2, 4, 2]);
    }
}
