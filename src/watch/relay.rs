//! Copies what a command prints to where it would have gone.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use same_file::Handle;

use super::recording::Recording;
use super::system::{self, Terminal};

const BUFFER: usize = 64 << 10;
const POLL: Duration = Duration::from_millis(50);
/// How long, in all, more output is waited for once the command has ended.
const GRACE: Duration = Duration::from_millis(200);
/// More than a pipe holds. What comes after that is a daemon's.
const MOST_LATE_BYTES: usize = 2 << 20;

/// What the command writes to.
pub struct Outputs {
    pub stdout: File,
    pub stderr: File,
}

pub struct Relays {
    shared: Arc<Shared>,
    terminals: Vec<Terminal>,
    /// Each relay reports once.
    results: Receiver<io::Result<()>>,
}

struct Shared {
    recording: Mutex<Option<Recording>>,
    has_ended: AtomicBool,
}

impl Relays {
    pub fn start(recording: Recording) -> io::Result<(Relays, Outputs)> {
        let shared =
            Shared { recording: Mutex::new(Some(recording)), has_ended: AtomicBool::new(false) };
        let (report, results) = mpsc::channel();
        let mut relays = Relays { shared: Arc::new(shared), terminals: Vec::new(), results };
        let (own_out, own_err) = (Handle::stdout()?, Handle::stderr()?);
        let stdout = relays.add(own_out.as_file().try_clone()?, report.clone())?;
        // Two outputs that end in one place keep their order only if they travel together.
        let stderr = match own_out == own_err {
            true => stdout.try_clone()?,
            false => relays.add(own_err.as_file().try_clone()?, report)?,
        };
        Ok((relays, Outputs { stdout, stderr }))
    }

    /// Returns the end that the command writes to.
    fn add(&mut self, target: File, report: Sender<io::Result<()>>) -> io::Result<File> {
        let (source, input, terminal) = system::stand_in_for(&target)?;
        self.terminals.extend(terminal);
        let shared = Arc::clone(&self.shared);
        std::thread::Builder::new()
            .spawn(move || _ = report.send(shared.relay(&source, target)))?;
        Ok(input)
    }

    pub fn take_terminals(&mut self) -> Vec<Terminal> {
        std::mem::take(&mut self.terminals)
    }

    /// Waits until all that the command printed has been passed on. Also tells why some was not.
    pub fn finish(self) -> (Option<Recording>, Option<io::Error>) {
        self.shared.has_ended.store(true, Ordering::Release);
        let results = std::iter::from_fn(|| self.results.recv_timeout(system::LONGEST_DRAIN).ok());
        // A reader that has had enough is no fault.
        let fault =
            results.filter_map(Result::err).filter(|it| it.kind() != ErrorKind::BrokenPipe).last();
        (self.shared.recording.lock().ok().and_then(|mut recording| recording.take()), fault)
    }
}

impl Shared {
    /// A failure to write closes `source`, so that the command meets it too.
    fn relay(&self, mut source: &File, mut target: File) -> io::Result<()> {
        let (mut buffer, mut pending) = (vec![0; BUFFER], Vec::new());
        let (mut waited, mut late_bytes) = (Duration::ZERO, 0);
        let mut pace = Pace::new();
        let result = loop {
            let (is_late, since) = (self.has_ended.load(Ordering::Acquire), Instant::now());
            if waited > GRACE || late_bytes > MOST_LATE_BYTES {
                break system::hand_over(source, target);
            }
            let is_readable = system::becomes_readable(source, POLL);
            if is_late {
                waited += since.elapsed().min(POLL);
            }
            if !is_readable {
                continue;
            }
            let output = match source.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                // A terminal ends with an error.
                Ok(0) | Err(_) => break Ok(()),
                Ok(length) => &buffer[..length],
            };
            late_bytes += if is_late { output.len() } else { 0 };
            if let Err(error) = write_all(&mut target, output) {
                break Err(error);
            }
            pending.extend_from_slice(output);
            self.record(|recording| recording.take_lines(&mut pending));
            if !is_late {
                pace.after(output);
            }
        };
        self.record(|recording| recording.add(&pending));
        result
    }

    fn record(&self, add: impl FnOnce(&mut Recording)) {
        if let Ok(Some(recording)) = self.recording.lock().as_deref_mut() {
            add(recording);
        }
    }
}

/// A command pays for each write that wakes us, so a flood of small ones is left to gather.
struct Pace {
    since: Instant,
    small_reads: usize,
}

impl Pace {
    const SMALL: usize = 2 << 10;
    const WINDOW: Duration = Duration::from_millis(100);
    const MOST_READS: usize = 100;

    fn new() -> Self {
        Pace { since: Instant::now(), small_reads: 0 }
    }

    fn after(&mut self, output: &[u8]) {
        if self.since.elapsed() > Pace::WINDOW {
            *self = Pace::new();
        }
        self.small_reads += usize::from(output.len() < Pace::SMALL);
        if self.small_reads > Pace::MOST_READS && output.len() < Pace::SMALL {
            std::thread::sleep(Duration::from_micros(500));
        }
    }
}

/// Another program that shares the output may have made it non-blocking.
fn write_all(target: &mut File, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match target.write(bytes) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(written) => bytes = &bytes[written..],
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
            {
                std::thread::sleep(Duration::from_millis(1));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
