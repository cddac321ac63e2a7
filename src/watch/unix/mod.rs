//! Starting, waiting and leaving on Unix.

mod signals;
mod terminal;

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getpid, setrlimit};

pub use signals::Signals;
pub use terminal::Terminal;

use super::CommandLine;
use super::relay::Outputs;

/// A relay stops by itself, and until then waits only for our own reader.
pub const LONGEST_DRAIN: Duration = Duration::MAX;

pub fn spawn(line: &CommandLine, outputs: &Outputs) -> io::Result<Child> {
    let spawn = |command: &mut Command| {
        command.stdout(outputs.stdout.try_clone()?).stderr(outputs.stderr.try_clone()?).spawn()
    };
    match spawn(&mut line.command()) {
        // A shell runs a script that has no `#!` line itself.
        Err(error) if Errno::from_io_error(&error) == Some(Errno::NOEXEC) => spawn(
            Command::new("/bin/sh")
                .args(["-c", r#"exec "$0" "$@""#])
                .arg(&line.program)
                .args(&line.arguments),
        ),
        started => started,
    }
}

pub fn become_or_wait(mut command: Command) -> io::Result<ExitStatus> {
    Err(command.exec())
}

/// The end to read and the end to write of something like `target`: a terminal, or else a pipe.
pub fn stand_in_for(target: &File) -> io::Result<(Arc<File>, File, Option<Terminal>)> {
    if target.is_terminal() {
        return Terminal::like(target).map(|(source, input, it)| (source, input, Some(it)));
    }
    let (source, input) = io::pipe()?;
    // On a busy machine, the command goes on while we wait for a core. The usual size works too.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(&input, 1 << 20);
    Ok((Arc::new(OwnedFd::from(source).into()), OwnedFd::from(input).into(), None))
}

pub fn becomes_readable(source: &File, within: Duration) -> bool {
    let within = Timespec::try_from(within).unwrap_or_default();
    match poll(&mut [PollFd::new(source, PollFlags::IN)], Some(&within)) {
        Ok(0) | Err(Errno::INTR) => false,
        Ok(_) | Err(_) => true,
    }
}

/// A daemon that the command left behind would die on writing to an output that nobody reads.
pub fn hand_over(source: &File, target: File) -> io::Result<()> {
    Command::new("cat")
        .stdin(source.try_clone()?)
        .stdout(target)
        .stderr(Stdio::null())
        .spawn()
        .map(drop)
}

/// As a shell tells it.
pub fn status_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default())
}

/// Ends this process as the command ended. A shell leaves a loop only if Ctrl-C killed the program.
pub fn leave_with(status: ExitStatus) -> ! {
    // A container's first process cannot be killed by a signal of its own.
    if let Some(signal) = status.signal()
        && !getpid().is_init()
    {
        // Our core must not replace the command's.
        _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
        _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(status_code(status))
}
