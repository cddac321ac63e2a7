//! Runs a child to its end, its time limit or Ctrl-C, and leaves none of its processes behind.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::{End, Error, Refusal};
use crate::text::{clip, tidy_string};

const TAIL_LINES: usize = 20;
const WIDEST_SHOWN: usize = 400;
/// A longer line is passed on in pieces.
const LONGEST_LINE: u64 = 64 << 10;
const LINES_IN_FLIGHT: usize = 256;
const POLL: Duration = Duration::from_millis(5);
/// How long a child has to clean up, and a daemon that escaped to close its output.
const GRACE: Duration = Duration::from_secs(2);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes the running child, and any later one, stop without an [`End`].
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Waits for work that cannot be stopped, such as a request, and abandons it on Ctrl-C.
pub fn unless_interrupted<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let worker = std::thread::spawn(work);
    while !worker.is_finished() && !is_interrupted() {
        std::thread::sleep(POLL);
    }
    worker.is_finished().then(|| worker.join().ok())?
}

/// The last lines of a child's output, fit to be shown.
#[derive(Debug, Clone, Default)]
pub struct Tail(pub VecDeque<String>);

impl Tail {
    pub fn push(&mut self, line: &str) {
        if !line.trim().is_empty() {
            self.0.push_back(shown(line));
            self.0.drain(..self.0.len().saturating_sub(TAIL_LINES));
        }
    }
}

pub(super) fn shown(line: &str) -> String {
    clip(&tidy_string(line.trim_end()), WIDEST_SHOWN).into_owned()
}

/// Gives `on_line` each line of standard output and standard error, without colour codes.
/// Returns `None` on Ctrl-C.
pub fn run(
    mut command: Command,
    limit: Option<Duration>,
    mut on_line: impl FnMut(&str),
) -> io::Result<Option<End>> {
    if is_interrupted() {
        return Ok(None);
    }
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.spawn()?;
    // It holds the pipe's writing end, which would never let the output finish.
    drop(command);
    let (lines, started) = (lines_of(reader), Instant::now());
    let ending = loop {
        match lines.recv_timeout(POLL) {
            Ok(line) => on_line(&line),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => std::thread::sleep(POLL),
        }
        if is_interrupted() {
            break None;
        } else if let Some(status) = child.try_wait()? {
            break Some(End::Exited(status));
        } else if limit.is_some_and(|limit| started.elapsed() > limit) {
            break Some(End::TimedOut);
        }
    };
    stop(&mut child);
    let stopped = Instant::now();
    let next = || lines.recv_timeout(GRACE.checked_sub(stopped.elapsed())?).ok();
    std::iter::from_fn(next).for_each(|line| on_line(&line));
    Ok(ending)
}

/// Runs an installer to its end. `task` is worded to follow "cannot".
pub fn install(command: Command, installer: &'static str, task: &str) -> Result<(), Error> {
    let mut tail = Tail::default();
    let output = match run(command, None, |line| tail.push(line)) {
        Ok(Some(End::Exited(status))) if status.success() => return Ok(()),
        Ok(None) => return Err(Error::Interrupted),
        Ok(_) => tail.0.into(),
        Err(error) => vec![error.to_string()],
    };
    Err(Error::Installer(Refusal {
        installer,
        task: task.to_owned(),
        output,
        ..Refusal::default()
    }))
}

fn lines_of(output: io::PipeReader) -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(LINES_IN_FLIGHT);
    std::thread::spawn(move || {
        let (mut output, mut line) = (BufReader::new(output), Vec::new());
        while (&mut output).take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|n| n > 0) {
            let text = String::from_utf8_lossy(&line);
            let plain = anstream::adapter::strip_str(text.trim_end_matches(['\r', '\n']));
            if sender.send(plain.to_string()).is_err() {
                return;
            }
            line.clear();
        }
    });
    lines
}

/// Ends the child's whole group, so that a server from one trial cannot answer in the next.
/// Signalling fails only where nothing is left to stop.
#[cfg(unix)]
fn stop(child: &mut Child) {
    use rustix::process::{Pid, Signal, kill_process_group};
    let (group, asked) = (Pid::from_child(child), Instant::now());
    if kill_process_group(group, Signal::TERM).is_ok() {
        while matches!(child.try_wait(), Ok(None)) && asked.elapsed() < GRACE {
            std::thread::sleep(POLL);
        }
        let _ = kill_process_group(group, Signal::KILL);
    }
    let _ = child.kill().and_then(|()| child.wait());
}

#[cfg(not(unix))]
fn stop(child: &mut Child) {
    if matches!(child.try_wait(), Ok(None)) {
        let _ =
            Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
    }
    let _ = child.kill().and_then(|()| child.wait());
}
