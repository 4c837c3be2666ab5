//! Gradescope's export: numbered folders, and a YAML file that says whose each one is.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Seek};

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::yaml::{self, Node};
use super::{Attempt, Download, Item, Layout, Person, Sorter};
use crate::base::fault::{Context, Fault, Result};
use crate::class::time;

const METADATA: &str = "submission_metadata.yml";
const LARGEST_METADATA: u64 = 4 << 30;

pub fn is_metadata(item: &Item) -> bool {
    item.name == METADATA && !item.is_folder()
}

pub fn sort(items: Vec<Item>) -> Result<Download> {
    let (metadata, items): (Vec<_>, Vec<_>) = items.into_iter().partition(is_metadata);
    let metadata = read(&metadata[0])?;
    let items: BTreeMap<_, _> = items.iter().map(|item| (item.name.as_str(), item)).collect();
    let mut unclaimed = items.clone();
    let mut sorter = Sorter::default();
    for (folder, record) in metadata.pairs() {
        let mut attempts = vec![attempt(record, items.get(folder.as_str()).copied())?];
        unclaimed.remove(folder.as_str());
        for earlier in record.get("history").items() {
            let folder = format!("submission_{}", earlier.get("id").text());
            unclaimed.remove(folder.as_str());
            match items.get(folder.as_str()) {
                Some(item) => attempts.push(attempt(earlier, Some(item))?),
                None => attempts[0].superseded.extend(created_at(earlier)?),
            }
        }
        let mut people: Vec<_> = record.get("submitters").items().iter().map(person).collect();
        if people.is_empty() {
            people.push(Person::default());
        }
        for person in people {
            let person = identified(person, folder, &sorter);
            sorter.student(person).attempts.extend(attempts.iter().cloned());
        }
    }
    sorter.strays = unclaimed.into_keys().map(str::to_owned).collect();
    Ok(sorter.finish(Layout::Gradescope))
}

/// The file holds every result of every attempt, so it is streamed, and those are left out.
fn read(item: &Item) -> Result<Node> {
    let mut copy = tempfile::spooled_tempfile(4 << 20);
    for entry in item.entries() {
        let copied = entry.copy(&mut copy, LARGEST_METADATA);
        copied.map_err(|problem| Fault::new(problem.sentence(METADATA)))?;
    }
    copy.rewind().context(|| format!("cannot read {METADATA}"))?;
    let lines = BufReader::new(copy).split(b'\n').map_while(|line| line.ok());
    let text = lines.flat_map(|line| {
        let line = String::from_utf8_lossy(&line);
        line.trim_start_matches('\u{feff}').chars().chain(['\n']).collect::<Vec<_>>()
    });
    yaml::parse(text, "results")
        .context(|| format!("cannot read {METADATA}"))
        .map_err(|fault| fault.help("export the submissions from Gradescope again"))
}

fn attempt(record: &Node, item: Option<&Item>) -> Result<Attempt> {
    let parts = item.cloned().into_iter().collect();
    Ok(Attempt { parts, time: created_at(record)?, ..Attempt::default() })
}

fn created_at(record: &Node) -> Result<Option<Timestamp>> {
    // Ruby writes a time either as text or as an object with one.
    let node = record.get("created_at");
    let Some(text) = [node.text(), node.get("utc").text()].into_iter().find(|t| !t.is_empty())
    else {
        return Ok(None);
    };
    let time = time::moment(text, Some(&TimeZone::UTC)).context(|| METADATA)?;
    Ok(Some(time.timestamp()))
}

fn person(submitter: &Node) -> Person {
    let field = |key| submitter.get(key).text().trim().replace(char::is_control, " ");
    Person { id: field("sid"), name: field("name"), email: field("email") }
}

/// Students type their own numbers, so one may be absent, or the same as another person's.
fn identified(mut person: Person, folder: &str, sorter: &Sorter) -> Person {
    let mark_of = |p: &Person| if p.email.is_empty() { p.name.clone() } else { p.email.clone() };
    let is_free = |id: &&str| {
        let holder = sorter.students.get(*id);
        !id.is_empty() && holder.is_none_or(|holder| mark_of(&holder.person) == mark_of(&person))
    };
    let ids = [person.id.as_str(), &person.email, &person.name];
    let id = ids.into_iter().find(is_free).unwrap_or(folder).to_owned();
    person.id = id;
    if person.name.is_empty() {
        person.name = person.id.clone();
    }
    person
}
