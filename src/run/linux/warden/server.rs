//! Keeps a compiler running between builds, inside the same walls as any other build.
//!
//! It is only ever a shortcut. Whenever it does not give a plain answer in good time, the build is
//! run again by its own command, and that run is the one that counts.

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use super::cell::Cell;
use super::family::Family;
use crate::model::{CompileServer, End, Job, Outcome};
use crate::run::environment::Environment;
use crate::run::folder;

/// Well below a build's limit on time, so that no build passes here that would be stopped there.
const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct Resident {
    started_for: Option<(CompileServer, Environment)>,
    /// `None` if it could not be started, as with a JDK before 11. It is then not tried again.
    connection: Option<Connection>,
}

struct Connection {
    socket: UnixStream,
    /// Nothing that it prints on stderr matters, but a closed pipe would end it.
    _unread: PipeReader,
}

impl Resident {
    /// `None` if the job must be run in the usual way. Call it while the job's folder is empty.
    pub fn run(
        &mut self,
        job: &Job,
        cell: &mut Cell,
        family: &mut Family,
    ) -> io::Result<Option<Outcome>> {
        let Some(server) = &job.program.server else { return Ok(None) };
        let wanted = Some((server.clone(), cell.environment(job)));
        if self.started_for != wanted {
            family.end(None);
            self.connection = Connection::open(server, job, cell).ok();
            self.started_for = wanted;
            cell.scratch.wipe()?;
        }
        let Some(connection) = &mut self.connection else { return Ok(None) };
        cell.scratch.fill(job)?;
        match connection.compile(job) {
            Ok((status @ (0 | 1), stderr)) if !cell.scratch.is_overfull(job)? => {
                let outcome = Outcome { end: End::Exit(status), stderr, ..Outcome::default() };
                let mut outcome = outcome.with_files(folder::collect(&cell.scratch.work, job));
                cell.scratch.standardise_paths(&mut outcome, job);
                Ok(Some(outcome))
            }
            _ => {
                family.end(None);
                *self = Self::default();
                cell.scratch.wipe().map(|()| None)
            }
        }
    }
}

impl Connection {
    fn open(server: &CompileServer, job: &Job, cell: &Cell) -> io::Result<Self> {
        let ((socket, theirs), (_unread, stderr)) = (UnixStream::pair()?, io::pipe()?);
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        folder::write(&cell.scratch.work, &server.script)?;
        let environment = cell.environment(job);
        let mut spawn =
            cell.spawn(job, &environment, [theirs.as_fd(), theirs.as_fd(), stderr.as_fd()]);
        spawn.command.clone_from(&server.command);
        spawn.start()??;
        drop(theirs);
        let mut connection = Self { socket, _unread };
        connection.reply(0).map(|_| connection)
    }

    fn compile(&mut self, job: &Job) -> io::Result<(i32, Vec<u8>)> {
        let arguments = job.program.command[1..]
            .iter()
            .map(|word| word.as_bytes())
            .collect::<Vec<_>>()
            .join(&0);
        self.socket.write_all(&(arguments.len() as u32).to_be_bytes())?;
        self.socket.write_all(&arguments)?;
        self.reply(job.limits.output)
    }

    /// A status, and a text of at most `longest` bytes.
    fn reply(&mut self, longest: u64) -> io::Result<(i32, Vec<u8>)> {
        let mut head = [[0; 4]; 2];
        self.socket.read_exact(head.as_flattened_mut())?;
        let (status, len) = (i32::from_be_bytes(head[0]), u32::from_be_bytes(head[1]));
        if u64::from(len) > longest {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let mut text = vec![0; len as usize];
        self.socket.read_exact(&mut text).map(|()| (status, text))
    }
}
