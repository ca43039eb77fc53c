//! z3 in a process of its own, which can be killed when it ignores a limit, and can crash alone.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{self, Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, panic, thread};

use rlimit::Resource;

use super::protocol::{self, Request};
use super::{Answer, Limit, Query, SolverOptions, engine, until};

const MIB: u64 = 1 << 20;
const STACK_BYTES: usize = 16 << 20;
const MAX_REPLY_BYTES: usize = 1 << 20;
/// Each context of z3 fills megabytes of tables. With large pages that are kept, those cost far fewer page faults.
const MALLOC_SETTINGS: &str = "glibc.malloc.hugetlb=1:glibc.malloc.arena_max=1:\
    glibc.malloc.trim_threshold=67108864:glibc.malloc.mmap_threshold=33554432";

/// The parent's end of a worker. It is a socket and not a pair of pipes, since a socket has timeouts.
pub(super) struct Worker {
    process: Child,
    stream: UnixStream,
    serial: u64,
    /// Whether the reply to [`Self::warm_up`] is still to be read.
    is_warming: bool,
}

impl Worker {
    pub fn start(program: &Path, arguments: &[OsString]) -> io::Result<Self> {
        let (stream, theirs) = UnixStream::pair()?;
        let (input, output) = (OwnedFd::from(theirs.try_clone()?), OwnedFd::from(theirs));
        let process = Command::new(program)
            .args(arguments)
            .env("GLIBC_TUNABLES", env::var_os("GLIBC_TUNABLES").unwrap_or_else(|| MALLOC_SETTINGS.into()))
            .stdin(input)
            .stdout(output)
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { process, stream, serial: 0, is_warming: false })
    }

    /// Has z3 set itself up on a trivial query, and does not wait for that.
    pub fn warm_up(mut self, options: &SolverOptions) -> io::Result<Self> {
        (self.serial, self.is_warming) = (self.serial + 1, true);
        let query = Query::from_parts("(assert false)".into(), Vec::new());
        self.stream.write_all(protocol::write_request(self.serial, options, &query).as_bytes())?;
        Ok(self)
    }

    /// The answer, and what it cost.
    pub fn ask(
        &mut self,
        query: &Query,
        options: &SolverOptions,
        deadline: Option<Instant>,
    ) -> (Answer, u64) {
        if std::mem::take(&mut self.is_warming)
            && let Err(limit) = self.exchange(&[], deadline)
        {
            return (Answer::Undecided(limit), 0);
        }
        self.serial += 1;
        let request = protocol::write_request(self.serial, options, query);
        let line = self.exchange(request.as_bytes(), deadline);
        let reply =
            line.and_then(|line| protocol::read_reply(self.serial, query, &line).ok_or(Limit::Garbled));
        reply.unwrap_or_else(|limit| (Answer::Undecided(limit), 0))
    }

    fn exchange(&mut self, mut request: &[u8], deadline: Option<Instant>) -> Result<Vec<u8>, Limit> {
        let (mut reply, mut buffer) = (Vec::new(), [0; 256]);
        while !reply.contains(&b'\n') && reply.len() < MAX_REPLY_BYTES {
            let time = until(deadline);
            if time == Some(Duration::ZERO) {
                return Err(Limit::QueryTime);
            }
            let moved = if request.is_empty() {
                let read = self.stream.set_read_timeout(time).and_then(|()| self.stream.read(&mut buffer));
                read.inspect(|&len| reply.extend(&buffer[..len]))
            } else {
                let written = self.stream.set_write_timeout(time).and_then(|()| self.stream.write(request));
                written.inspect(|&len| request = &request[len..])
            };
            match moved.map_err(|error| error.kind()) {
                Ok(1..) | Err(ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {}
                Ok(0) | Err(_) => return Err(Limit::Crash),
            }
        }
        Ok(reply)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // These fail only if it is gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Makes this process a worker for a solver whose options name it.
///
/// It answers queries on standard input and output. It ends as soon as the input closes, even in the middle of
/// a query, so it does not outlive its parent.
pub fn serve() -> ! {
    let (sender, requests) = mpsc::channel();
    let work = move || {
        // The parent learns of a failure from the end of this process.
        let _ = panic::catch_unwind(panic::AssertUnwindSafe(|| answer(requests)));
        process::abort()
    };
    if Resource::CORE.set(0, 0).is_ok() && thread::Builder::new().stack_size(STACK_BYTES).spawn(work).is_ok()
    {
        let mut input = io::stdin().lock();
        while protocol::read_request(&mut input).is_some_and(|request| sender.send(request).is_ok()) {}
    }
    // An orderly exit would run the destructors of z3 under the thread that is using it.
    process::abort()
}

fn answer(requests: mpsc::Receiver<Request>) -> io::Result<()> {
    let mut output = io::stdout();
    for Request { serial, budget, memory_limit, query } in requests {
        if serial == 1 {
            limit_memory(memory_limit.into())?;
        }
        output.write_all(protocol::write_reply(serial, &engine::decide(&query, budget, None)).as_bytes())?;
        output.flush()?;
    }
    Ok(())
}

fn limit_memory(mib: u64) -> io::Result<()> {
    // z3's own limit is lower than the system's, so that it usually gets to say why it stopped.
    z3::set_global_param("memory_max_size", &(mib / 2).max(1).to_string());
    let (soft, hard) = Resource::DATA.get()?;
    Resource::DATA.set(soft.min(mib * MIB), hard)
}
