//! A pseudo-terminal for output alone. Input, Ctrl-C and job control stay with the real terminal.

use std::fs::File;
use std::io;
use std::sync::{Arc, Weak};

use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions, OutputModes};

pub struct Terminal {
    real: File,
    /// Only its relay keeps it open, so that the command notices when the real one is gone.
    stand_in: Weak<File>,
}

impl Terminal {
    /// With the end to read and the end to write.
    pub fn like(real: &File) -> io::Result<(Arc<File>, File, Terminal)> {
        let source = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        fcntl_setfd(&source, FdFlags::CLOEXEC)?;
        pty::grantpt(&source)?;
        pty::unlockpt(&source)?;
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let input = rustix::fs::open(pty::ptsname(&source, Vec::new())?, flags, Mode::empty())?;
        let mut settings = termios::tcgetattr(real)?;
        // The real terminal adds the carriage returns.
        settings.output_modes.remove(OutputModes::OPOST);
        termios::tcsetattr(&input, OptionalActions::Now, &settings)?;
        let source = Arc::new(File::from(source));
        let terminal = Terminal { real: real.try_clone()?, stand_in: Arc::downgrade(&source) };
        terminal.follow_size();
        Ok((source, input.into(), terminal))
    }

    /// A terminal with no size leaves the stand-in with none.
    pub fn follow_size(&self) {
        if let (Ok(size), Some(stand_in)) =
            (termios::tcgetwinsize(&self.real), self.stand_in.upgrade())
        {
            _ = termios::tcsetwinsize(&*stand_in, size);
        }
    }
}
