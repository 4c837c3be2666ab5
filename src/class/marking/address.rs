//! The port and the token of the page. They are remembered, so that an open page finds a server
//! that is started again. They are kept among the user's own files, since a results folder is
//! copied and shared.

use std::fs;
use std::io::{self, Read, Seek, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::base::digest::Digest;

pub struct Address {
    pub socket: SocketAddr,
    pub token: String,
    /// While it is locked, a second server on the same folder takes an address of its own.
    _memory: Option<fs::File>,
}

impl Address {
    /// The address that this marker last had for this folder if it is free, and otherwise a new one.
    pub fn find(folder: &Path, marker: &str) -> io::Result<Self> {
        let mut memory = memory(folder, marker);
        let mut text = String::new();
        if let Some(file) = &mut memory {
            file.read_to_string(&mut text).ok();
        }
        let remembered = text.split_once(' ').filter(|(_, token)| token.len() == 32);
        if let Some((port, token)) = remembered
            && let Some(socket) = port.parse().ok().and_then(|port| free_socket(port).ok())
        {
            tracing::info!("the page has the address that it had before");
            return Ok(Self { socket, token: token.into(), _memory: memory });
        }
        let (socket, token) = (free_socket(0)?, random_token());
        if let Some(file) = &mut memory {
            let emptied = file.set_len(0).and_then(|()| file.rewind());
            emptied.and_then(|()| write!(file, "{} {token}", socket.port())).ok();
        }
        Ok(Self { socket, token, _memory: memory })
    }
}

pub fn random_token() -> String {
    format!("{:032x}", rand::random::<u128>())
}

/// The server crate cannot say which port it was given, so a free one is found first.
fn free_socket(port: u16) -> io::Result<SocketAddr> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()
}

fn memory(folder: &Path, marker: &str) -> Option<fs::File> {
    let chosen = std::env::var_os("FAIRMARK_CACHE").filter(|path| !path.is_empty());
    let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("fairmark"));
    let addresses = chosen.map(PathBuf::from).or_else(usual)?.join("pages");
    fs::create_dir_all(&addresses).ok()?;
    let folder = folder.canonicalize().ok()?;
    let name = Digest::default().part(folder.as_os_str().as_encoded_bytes()).part(marker).finish();
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.read(true).write(true).create(true).open(addresses.join(name)).ok()?;
    file.try_lock().ok().map(|()| file)
}
