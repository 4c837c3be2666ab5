//! Gradescope: numbered folders, and a YAML file that says whose each one is.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_saphyr::{DuplicateKeyPolicy, MergeKeyPolicy, NonFiniteFloatPolicy, Tagged};

use super::item::Item;
use super::service::{About, Hints, IdKind, Lms};
use super::student::{Attempt, Person, Sorter};
use crate::base::fault::{Context, Fault, Result};
use crate::class::time;

const METADATA: &str = "submission_metadata.yml";
const LARGEST_METADATA: u64 = 4 << 30;
const KEPT_IN_MEMORY: usize = 4 << 20;

pub struct Gradescope;

/// What the metadata says of one submission. Its keys are Ruby symbols, which start with a colon.
#[derive(Deserialize)]
struct Metadata {
    #[serde(alias = ":id")]
    id: Option<String>,
    #[serde(alias = ":submitters")]
    submitters: Option<Vec<Submitter>>,
    #[serde(alias = ":created_at")]
    created_at: Option<RubyTime>,
    #[serde(alias = ":history")]
    history: Option<Vec<Metadata>>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(alias = ":sid")]
    sid: RubyText,
    #[serde(alias = ":name")]
    name: RubyText,
    #[serde(alias = ":email")]
    email: RubyText,
}

/// Ruby writes some text that is not ASCII in base64, with the tag `!binary`.
type RubyText = Option<Tagged<String>>;

#[derive(Deserialize)]
#[serde(untagged)]
enum RubyTime {
    Plain(String),
    WithZone { utc: String },
}

impl Lms for Gradescope {
    fn about(&self) -> About {
        About {
            name: "gradescope",
            title: "a Gradescope export",
            ids: IdKind::Official,
            takes_feedback: false,
        }
    }

    fn made(&self, items: &[Item], _: &Hints) -> bool {
        items.iter().any(|item| item.name == METADATA && !item.is_folder())
    }

    fn sort(&self, items: Vec<Item>, _: &Hints) -> Result<Sorter> {
        let items: BTreeMap<_, _> = items.iter().map(|item| (item.name.as_str(), item)).collect();
        let mut unclaimed = items.clone();
        let Some(file) = unclaimed.remove(METADATA) else {
            return Sorter::by_name(items.into_values().cloned().collect(), |_| Ok(None));
        };
        let mut sorter = Sorter::default();
        for (folder, submission) in read(file)? {
            let mut attempts = vec![submission.attempt(items.get(folder.as_str()).copied())?];
            unclaimed.remove(folder.as_str());
            for earlier in submission.history.iter().flatten() {
                let folder = format!("submission_{}", earlier.id.as_deref().unwrap_or_default());
                unclaimed.remove(folder.as_str());
                match items.get(folder.as_str()) {
                    Some(item) => attempts.push(earlier.attempt(Some(item))?),
                    None => attempts[0].superseded.extend(earlier.time()?),
                }
            }
            let mut people: Vec<_> = submission.submitters.iter().flatten().map(person).collect();
            people.resize_with(people.len().max(1), Person::default);
            if people.len() > 1 {
                for attempt in attempts.iter_mut() {
                    attempt.team = folder.clone();
                }
            }
            for person in people {
                let person = identified(person, &folder, &sorter);
                sorter.attempts(person).extend(attempts.iter().cloned());
            }
        }
        sorter.strays = unclaimed.into_values().cloned().collect();
        Ok(sorter)
    }
}

/// The file holds every result of every attempt and can be very large, so it is streamed.
fn read(item: &Item) -> Result<BTreeMap<String, Metadata>> {
    let mut copy = tempfile::spooled_tempfile(KEPT_IN_MEMORY);
    for entry in item.entries() {
        let copied = entry.copy(&mut copy, LARGEST_METADATA);
        copied.map_err(|problem| Fault::new(problem.sentence(METADATA)))?;
    }
    let yaml = one_document(copy).context(|| format!("cannot read {METADATA}"))?;
    // The library's limits on size are too small for a class. Its limit on depth stays.
    let most = usize::MAX;
    let budget = serde_saphyr::budget! {
        max_reader_input_bytes: None, max_total_scalar_bytes: most, max_events: most,
        max_nodes: most, max_aliases: most, max_anchors: most, enforce_alias_anchor_ratio: false,
    };
    // Nothing odd in the results, which are skipped, may stop the reading.
    let options = serde_saphyr::options! {
        budget: budget,
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        merge_keys: MergeKeyPolicy::AsOrdinary,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        ignore_binary_tag_for_string: true,
    };
    serde_saphyr::from_reader_with_options(yaml, options)
        .context(|| format!("cannot read {METADATA}"))
        .map_err(|fault| fault.help("export the submissions from Gradescope again"))
}

/// Ruby writes `...`, the end of a document, after some blocks of text and then carries on. A YAML
/// reader would stop there and lose the remaining students, so those lines are taken out.
fn one_document(mut from: impl io::Read + Seek) -> io::Result<impl io::Read> {
    let mut to = BufWriter::new(tempfile::spooled_tempfile(KEPT_IN_MEMORY));
    from.rewind()?;
    for line in BufReader::new(from).split(b'\n') {
        let line = line?;
        if !matches!(line.trim_ascii_end(), b"..." | b"---") {
            writeln!(to, "{}", String::from_utf8_lossy(&line))?;
        }
    }
    to.rewind()?;
    Ok(to.into_inner()?)
}

impl Metadata {
    fn attempt(&self, item: Option<&Item>) -> Result<Attempt> {
        Ok(Attempt {
            parts: item.cloned().into_iter().collect(),
            time: self.time()?,
            ..Attempt::default()
        })
    }

    fn time(&self) -> Result<Option<Timestamp>> {
        let Some(RubyTime::Plain(text) | RubyTime::WithZone { utc: text }) = &self.created_at
        else {
            return Ok(None);
        };
        Ok(Some(time::moment(text, Some(&TimeZone::UTC)).context(|| METADATA)?.timestamp()))
    }
}

fn person(Submitter { sid, name, email }: &Submitter) -> Person {
    let [id, name, email] = [sid, name, email].map(|field| {
        let Some(Tagged(text, tag)) = field else { return String::new() };
        let bytes = BASE64_STANDARD.decode(text.replace(char::is_whitespace, "")).ok();
        let bytes = bytes.filter(|_| tag.as_ref().is_some_and(|tag| tag.ends_with("binary")));
        let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or(text.as_bytes()));
        text.trim().replace(char::is_control, " ")
    });
    Person { id, name, email, aliases: Vec::new() }
}

/// Students type their own numbers, so a number may be absent or be another person's. The email
/// address, the name or the folder then serves as the id.
fn identified(mut person: Person, folder: &str, sorter: &Sorter) -> Person {
    let account = |p: &Person| if p.email.is_empty() { p.name.clone() } else { p.email.clone() };
    let is_free = |id: &&str| {
        let holder = sorter.students.get(*id);
        !id.is_empty() && holder.is_none_or(|holder| account(&holder.person) == account(&person))
    };
    let ids = [person.id.as_str(), &person.email, &person.name];
    let id = ids.into_iter().find(is_free).unwrap_or(folder).to_owned();
    person.id = id;
    if person.name.is_empty() {
        person.name = person.id.clone();
    }
    person
}
