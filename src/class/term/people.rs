//! Says which students of different assignments are one person.
//!
//! Ids settle it where one service gave them all and keeps them. Moodle numbers its students anew
//! for each assignment, so there, and between services, an email address or a name must.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::class::lms::{Layout, Person};
use crate::class::sheet::squash;

pub struct Enrolled {
    /// As the first assignment that has them knows them.
    pub person: Person,
    /// Their id in each assignment that has them, by its place in the term.
    pub ids: BTreeMap<usize, String>,
    /// Another student has their name, and nothing tells the two apart between assignments.
    pub has_namesake: bool,
    /// The services whose ids for them are known.
    services: BTreeSet<&'static str>,
}

#[derive(Default)]
pub struct Register {
    students: Vec<Enrolled>,
    /// Places in `students`, by an id or an email address.
    by_key: HashMap<String, usize>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Register {
    pub fn add(&mut self, assignment: usize, layout: Layout, people: Vec<&Person>) {
        let service = Some(<&str>::from(layout)).filter(|_| layout.keeps_ids());
        let keys = |person: &Person| {
            let id = service.map(|service| format!("{service} {}", person.id));
            let others = person.aliases.iter().chain([&person.email]).filter(|it| !it.is_empty());
            let official = layout.has_official_ids().then_some(&person.id);
            id.into_iter()
                .chain(others.chain(official).map(|it| it.to_lowercase()))
                .collect::<Vec<_>>()
        };
        let mut bearers = HashMap::<_, usize>::new();
        for person in &people {
            *bearers.entry(squash(&person.name)).or_default() += 1;
        }
        for person in people {
            let (name, keys) = (squash(&person.name), keys(person));
            // A student whom this service knows by another id is another student.
            let could_be = |at: &usize| {
                let Enrolled { ids, services, .. } = &self.students[*at];
                !ids.contains_key(&assignment) && service.is_none_or(|own| !services.contains(own))
            };
            let by_id =
                self.by_key.get(keys.first().map_or("", |id| id)).filter(|_| service.is_some());
            let by_other_key =
                || keys.iter().filter_map(|key| self.by_key.get(key)).find(|at| could_be(at));
            let known = by_id.or_else(by_other_key).copied();
            let named = self.by_name.get(&name).filter(|_| known.is_none() && !name.is_empty());
            let named: Vec<_> = named.into_iter().flatten().copied().filter(could_be).collect();
            let place = match named[..] {
                [only] if bearers[&name] == 1 => only,
                _ => known.unwrap_or_else(|| self.enrol(person, &name, &named)),
            };
            let student = &mut self.students[place];
            student.ids.insert(assignment, person.id.clone());
            student.services.extend(service);
            for key in keys {
                self.by_key.entry(key).or_insert(place);
            }
        }
    }

    /// `rivals` are the students who could be this one.
    fn enrol(&mut self, person: &Person, name: &str, rivals: &[usize]) -> usize {
        for &rival in rivals {
            self.students[rival].has_namesake = true;
        }
        self.by_name.entry(name.to_owned()).or_default().push(self.students.len());
        self.students.push(Enrolled {
            person: person.clone(),
            ids: BTreeMap::new(),
            has_namesake: !rivals.is_empty(),
            services: BTreeSet::new(),
        });
        self.students.len() - 1
    }

    pub fn into_students(self) -> impl Iterator<Item = Enrolled> {
        self.students.into_iter()
    }
}
