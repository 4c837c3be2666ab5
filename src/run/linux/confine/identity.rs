//! Who a job runs as. Under root each warden's jobs get a user of their own, because neither file
//! modes nor the limit on processes bind root. Anyone else's jobs keep the caller's id.

use std::fs;
use std::io;
use std::ops::Range;

use rustix::process::{Gid, Uid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use super::NamedStep;

/// Ids that no distribution gives to people. The second range serves containers that have only
/// 65,536.
const SPARE_IDS: [Range<u32>; 2] = [0x7000_0000..0x7040_0000, 61_184..65_520];

#[derive(Clone, Copy)]
pub struct Identity {
    /// The user and group id, if they are not the caller's.
    pub own: Option<u32>,
    /// The capabilities that a job keeps: none, or the one that lets it ignore file modes.
    kept: CapabilitySet,
}

impl Identity {
    pub fn choose(ignores_modes: bool) -> Self {
        let own = spare_id();
        let mut kept = CapabilitySet::empty();
        kept.set(CapabilitySet::DAC_OVERRIDE, ignores_modes && own.is_some());
        Self { own, kept }
    }

    pub fn can_have_own_user() -> bool {
        spare_id().is_some()
    }

    /// Makes the warden's files and pipes the job's, and lets it read the job's part of /proc.
    /// Returns false where the system lacks the call for that.
    pub fn lend_to_warden(&self) -> io::Result<bool> {
        let Some(id) = self.own else { return Ok(true) };
        let held = thread::capabilities(None)?;
        thread::set_thread_groups(&[]).step("leave root's groups")?;
        thread::set_keep_capabilities(true)?;
        // If this fails, the only harm is that `access` overlooks the capability that a job keeps.
        let _ = thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP);
        // SAFETY: these calls take no pointers.
        let (.., now) = unsafe { (libc::setfsgid(id), libc::setfsuid(id), libc::setfsuid(id)) };
        thread::set_capabilities(None, held)?;
        // `setfsuid` reports no error, but returns the id that held before it.
        Ok(now.cast_unsigned() == id)
    }

    /// Run by the child before its `exec`. It makes only system calls.
    pub fn assume(&self) -> rustix::io::Result<()> {
        if let Some(id) = self.own {
            let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
            thread::set_thread_res_gid(group, group, group)?;
            thread::set_thread_res_uid(user, user, user)?;
        }
        let kept = self.kept;
        let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: kept };
        thread::set_capabilities(None, sets)?;
        if !kept.is_empty() {
            thread::configure_capability_in_ambient_set(kept, true)?;
        }
        Ok(())
    }
}

/// A user id for this warden's jobs. It comes from the process id, so no two wardens share one.
fn spare_id() -> Option<u32> {
    use CapabilitySet as Set;
    let needed =
        Set::SETUID | Set::SETGID | Set::KILL | Set::CHOWN | Set::DAC_OVERRIDE | Set::FOWNER;
    if !thread::capabilities(None).ok()?.effective.contains(needed) {
        return None;
    }
    let maps = [mapped_ids("uid_map"), mapped_ids("gid_map")];
    let exists = |id: &u32| maps.iter().all(|map| map.iter().any(|ids| ids.contains(id)));
    let pick = |ids: Range<u32>| ids.start + std::process::id() % (ids.end - ids.start);
    SPARE_IDS.into_iter().map(pick).find(exists)
}

/// The ids that exist in this user namespace. A kernel without namespaces has them all.
pub fn mapped_ids(file: &str) -> Vec<Range<u32>> {
    let map = fs::read_to_string(format!("/proc/self/{file}"));
    let range = |line: &str| {
        let mut numbers = line.split_whitespace().map_while(|number| number.parse::<u32>().ok());
        let (first, count) = (numbers.next()?, numbers.nth(1)?);
        Some(first..first.saturating_add(count))
    };
    map.as_deref().unwrap_or("0 0 4294967295").lines().filter_map(range).collect()
}
