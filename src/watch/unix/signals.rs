//! Passes on the signals that were meant for the command.
//!
//! The command stays in our process group, so that the terminal, Ctrl-Z and a kill of the whole
//! group treat it as they would without us.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};
use signal_hook::consts::signal::*;
use signal_hook::iterator::exfiltrator::WithOrigin;
use signal_hook::iterator::{Handle, SignalsInfo};
use signal_hook::low_level::siginfo::{Cause, Origin};

use super::Terminal;

const STOPPING: [i32; 4] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];
const PASSED_ON: [i32; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM];

pub struct Signals {
    handle: Handle,
    command: mpsc::Sender<Pid>,
    /// Tells whether any signal asked for a stop.
    listener: JoinHandle<bool>,
    ignored: Option<Vec<i32>>,
}

impl Signals {
    pub fn listen(terminals: Vec<Terminal>) -> io::Result<Signals> {
        // A signal that we catch would no longer be ignored by the command, as under `nohup`.
        let ignored = ignored();
        let is_heeded = |signal: &i32| ignored.as_ref().is_some_and(|it| !it.contains(signal));
        let early = PASSED_ON.into_iter().chain([SIGXFSZ]).filter(is_heeded);
        // With SIGCHLD ignored, there would be no status to wait for.
        let mut signals = SignalsInfo::<WithOrigin>::new(early.chain([SIGCHLD, SIGWINCH]))?;
        let (handle, (command, started)) = (signals.handle(), mpsc::channel());
        let listener = std::thread::Builder::new().spawn(move || {
            let Ok(command) = started.recv() else { return false };
            let mut was_stopped = false;
            let mut receive = |origin: Origin| {
                was_stopped |= STOPPING.contains(&origin.signal);
                pass_on(&origin, command, &terminals);
            };
            signals.forever().for_each(&mut receive);
            signals.pending().for_each(receive);
            was_stopped
        })?;
        Ok(Signals { handle, command, listener, ignored })
    }

    /// Waits for the command's status, and tells whether it was asked to stop.
    pub fn pass_on_to(self, mut child: Child) -> io::Result<(ExitStatus, bool)> {
        let Signals { handle, command, listener, ignored } = self;
        let is_heeded = |signal: &i32| ignored.as_ref().is_none_or(|it| !it.contains(signal));
        // Past a limit on file size, SIGXFSZ would kill us where a write should only fail.
        for signal in PASSED_ON.into_iter().chain([SIGXFSZ]).filter(is_heeded) {
            _ = handle.add_signal(signal);
        }
        let pid = Pid::from_child(&child);
        _ = command.send(pid);
        // Until it is reaped, its id cannot be another process's.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        _ = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(pid), options));
        handle.close();
        let was_asked = listener.join().unwrap_or_default();
        for signal in STOPPING.into_iter().filter(is_heeded) {
            _ = signal_hook::flag::register_conditional_default(
                signal,
                Arc::new(AtomicBool::new(true)),
            );
        }
        let status = child.wait()?;
        let was_killed = status.signal().is_some_and(|it| STOPPING.contains(&it) || it == SIGPIPE);
        Ok((status, was_asked || was_killed))
    }
}

fn pass_on(origin: &Origin, command: Pid, terminals: &[Terminal]) {
    let is_due = match origin.signal {
        // The terminal sends these to the command too, and a second Ctrl-C would cut its clean-up short.
        SIGINT | SIGQUIT => matches!(origin.cause, Cause::Sent(_)),
        SIGWINCH => {
            terminals.iter().for_each(Terminal::follow_size);
            true
        }
        signal => PASSED_ON.contains(&signal),
    };
    if is_due && let Some(signal) = Signal::from_named_raw(origin.signal) {
        _ = kill_process(command, signal);
    }
}

/// The signals that we were started ignoring. Only Linux tells that to safe code.
fn ignored() -> Option<Vec<i32>> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let bits = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    let bits = u128::from_str_radix(bits.trim(), 16).ok()?;
    Some((1..=64).filter(|signal| bits >> (signal - 1) & 1 == 1).collect())
}
