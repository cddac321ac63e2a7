//! Starting, waiting and leaving on Windows, where the command writes to pipes.

use std::fs::File;
use std::io;
use std::os::windows::io::OwnedHandle;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::CommandLine;
use super::relay::Outputs;

/// A read cannot time out, and a daemon may hold the pipe open.
pub const LONGEST_DRAIN: Duration = Duration::from_secs(5);

pub enum Terminal {}

/// The console sends Ctrl-C to the command too, so we only have to outlive it.
pub struct Signals(Arc<AtomicBool>);

impl Signals {
    pub fn listen(_: Vec<Terminal>) -> io::Result<Signals> {
        let was_stopped = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&was_stopped))?;
        Ok(Signals(was_stopped))
    }

    pub fn pass_on_to(self, mut child: Child) -> io::Result<(ExitStatus, bool)> {
        Ok((child.wait()?, self.0.load(Ordering::Relaxed)))
    }
}

pub fn spawn(line: &CommandLine, outputs: &Outputs) -> io::Result<Child> {
    // `Command` looks for an `.exe` alone, and many tools are a `.cmd` or `.bat`.
    let program = which::which(&line.program).map_or_else(|_| line.program.clone(), Into::into);
    let mut command = Command::new(program);
    command
        .args(&line.arguments)
        .stdout(outputs.stdout.try_clone()?)
        .stderr(outputs.stderr.try_clone()?)
        .spawn()
}

pub fn become_or_wait(mut command: Command) -> io::Result<ExitStatus> {
    command.status()
}

pub fn stand_in_for(_: &File) -> io::Result<(Arc<File>, File, Option<Terminal>)> {
    let (source, input) = io::pipe()?;
    Ok((Arc::new(OwnedHandle::from(source).into()), OwnedHandle::from(input).into(), None))
}

pub fn becomes_readable(_: &File, _: Duration) -> bool {
    true
}

pub fn hand_over(mut source: &File, mut target: File) -> io::Result<()> {
    io::copy(&mut source, &mut target).map(drop)
}

pub fn status_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or(1)
}

pub fn leave_with(status: ExitStatus) -> ! {
    std::process::exit(status_code(status))
}
