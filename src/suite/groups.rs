//! `[[group]]`: points that some cases earn together, or not at all.

use std::collections::{BTreeSet, HashSet};

use super::group_table::GroupTable;
use super::mistake::{Mistake, within};
use super::tables::ExerciseTable;
use super::unit_tests::Worth;
use crate::base::fault::{Fault, Result};
use crate::base::paths;
use crate::base::text::{suggestion, visible};
use crate::model::{Amount, Case, GroupShare};

pub struct Group {
    name: String,
    pub worth: Worth,
    /// The indices of its cases.
    members: BTreeSet<usize>,
}

/// The cases of a group are left with no points of their own, so they take no share of the total.
pub fn read(exercise: &mut ExerciseTable) -> Result<Vec<Group>, Mistake> {
    let (mut groups, mut taken) = (Vec::new(), HashSet::new());
    for table in &exercise.group {
        groups.push(within(table, |table| {
            if !taken.insert(table.name.clone()) {
                return Err(Fault::new(format!(
                    "a second group is named `{}`",
                    visible(&table.name)
                )));
            }
            let worth = table.points.map_or(Worth::Share, |points| Worth::Points(points.0));
            Ok(Group { name: visible(&table.name), worth, members: members(table, exercise)? })
        })?);
    }
    for &index in groups.iter().flat_map(|group| &group.members) {
        exercise.case[index].get_mut().points = Some(Amount(0.0));
    }
    Ok(groups)
}

fn members(group: &GroupTable, exercise: &ExerciseTable) -> Result<BTreeSet<usize>> {
    let names: Vec<_> = exercise.case.iter().map(|case| case.get_ref().name.as_str()).collect();
    let (name, mut members) = (visible(&group.name), BTreeSet::new());
    for pattern in &group.cases {
        let picked = paths::pick(pattern, &names);
        if picked.is_empty() {
            let guess = suggestion(pattern, names.iter().copied());
            return Err(Fault::new(format!("`{}` fits no case", visible(pattern)))
                .help(format!("{guess}a group takes the cases of `[[case]]` and `[[folder]]`")));
        }
        members.extend(picked);
    }
    if members.is_empty() {
        return Err(Fault::new(format!("the group `{name}` has no cases")));
    }
    let mut tables = members.iter().map(|&index| exercise.case[index].get_ref());
    if let Some(case) = tables.find(|case| case.points.is_some()) {
        let cause = format!("`{}` has points of its own, and is in the group `{name}`", case.name);
        return Err(Fault::new(cause).help("give the points to the group alone"));
    }
    Ok(members)
}

/// `share` is the worth of a group that states none.
///
/// The points of a group with hidden cases all go to those. The score of a public case would
/// otherwise tell a student how the hidden ones went.
pub fn give_points(groups: &[Group], share: f64, cases: &mut [Case]) {
    for Group { name, worth, members } in groups {
        let hidden = members.iter().filter(|&&index| cases[index].hidden).count();
        let sharing = if hidden > 0 { hidden } else { members.len() };
        let each = worth.stated().map_or(share, |points| points.0) / sharing as f64;
        for &index in members {
            let case = &mut cases[index];
            let points = if case.hidden == (hidden > 0) { each } else { 0.0 };
            case.points += points;
            case.groups.push(GroupShare { name: name.clone(), points });
        }
    }
}
