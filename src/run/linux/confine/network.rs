//! The network inside the namespaces: a loopback device, and no way out.

use std::fs;
use std::io;
use std::os::fd::AsRawFd;

use rustix::net::{self, AddressFamily, SocketType};

use super::{NamedStep, checked};

/// A network that is `for_one_case` behaves as a real machine's does. Any other serves many cases.
pub fn set_up(for_one_case: bool) -> io::Result<()> {
    let started = start_loopback().step("start the loopback device");
    if for_one_case {
        // Programs look up their own host name, and this is the one that /etc/hosts knows.
        rustix::system::sethostname(b"localhost").step("name the sandbox")?;
        return started;
    }
    // A closed connection would otherwise hold its port for a minute, against the next student.
    // The setting is this namespace's own. A container may have made it read-only.
    let _ = fs::write("/proc/sys/net/ipv4/tcp_max_tw_buckets", "0");
    Ok(())
}

fn start_loopback() -> io::Result<()> {
    let socket = net::socket(AddressFamily::INET, SocketType::DGRAM, None)?;
    // SAFETY: `ifreq` is plain numbers, and the call only reads the one that it is given.
    unsafe {
        let mut device: libc::ifreq = std::mem::zeroed();
        device.ifr_name[..2].copy_from_slice(&b"lo".map(|letter| letter as libc::c_char));
        device.ifr_ifru.ifru_flags = (libc::IFF_UP | libc::IFF_LOOPBACK) as libc::c_short;
        checked(libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &device)).map(drop)
    }
}

/// The ports on which something listens, by TCP or UDP. Trying to connect would use up a server
/// that takes only one client.
pub fn open_ports() -> Vec<u16> {
    // The kernel's numbers for a listening TCP socket, and for a UDP socket that has no one peer.
    let tables = [("tcp", "0A"), ("tcp6", "0A"), ("udp", "07"), ("udp6", "07")];
    let mut ports = Vec::new();
    for (table, listening) in tables {
        let rows = fs::read_to_string(format!("/proc/self/net/{table}")).unwrap_or_default();
        let port = |row: &str| {
            let mut fields = row.split_whitespace();
            let (address, state) = (fields.nth(1)?, fields.nth(1)?);
            u16::from_str_radix(address.rsplit_once(':')?.1, 16).ok().filter(|_| state == listening)
        };
        ports.extend(rows.lines().filter_map(port));
    }
    ports.sort_unstable();
    ports.dedup();
    ports
}
