//! On a terminal, the command sees one, and Ctrl-C reaches it once.

use std::fs::File;
use std::io::{Read, Write};

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::*;

struct Terminal {
    keyboard: File,
    child: Child,
}

impl Terminal {
    fn running(project: &Project, script: &str) -> Terminal {
        let keyboard =
            pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        pty::unlockpt(&keyboard).unwrap();
        resize(&keyboard, 101);
        let (name, flags) = (
            pty::ptsname(&keyboard, Vec::new()).unwrap(),
            OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC,
        );
        let open = || rustix::fs::open(&name, flags, Mode::empty()).unwrap();
        project.0.write("build.sh", script);
        let mut command = project.isolated("setsid");
        command.args(["--ctty", BUILDDRIFT, "run", "sh", "build.sh"]);
        let child = project.start(command.stdin(open()).stdout(open()).stderr(open()));
        Terminal { keyboard: keyboard.into(), child }
    }

    fn screen_and_status(mut self) -> (String, Option<i32>) {
        let mut screen = Vec::new();
        // It ends with an error.
        _ = self.keyboard.read_to_end(&mut screen);
        (String::from_utf8(screen).unwrap(), self.child.wait().unwrap().code())
    }
}

fn resize(terminal: impl std::os::fd::AsFd, columns: u16) {
    tcsetwinsize(terminal, Winsize { ws_row: 33, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 })
        .unwrap();
}

#[test]
fn the_command_has_a_terminal_of_the_same_size_and_can_ask_a_question() {
    let project = Project::new();
    let script = "[ -t 0 ] && [ -t 1 ] && [ -t 2 ] && stty size <&1 > size\n\
        touch ready; read answer < /dev/tty; printf '\\033[1m%s\\n' \"got $answer\"";
    let mut terminal = Terminal::running(&project, script);
    terminal.keyboard.write_all(b"yes\n").unwrap();
    let (screen, status) = terminal.screen_and_status();
    assert_eq!((&*project.0.read("size"), status), ("33 101\n", Some(0)));
    assert!(screen.starts_with("yes\r\n\x1b[1mgot yes\r\n"), "{screen:?}");
    assert_says(&std::fs::read_to_string(&project.logs()[0]).unwrap(), "\ngot yes\n");
}

#[test]
fn a_new_size_reaches_the_command() {
    let project = Project::new();
    let script =
        "touch ready; until [ \"$(stty size <&2)\" = '33 77' ]; do sleep 0.02; done; touch seen";
    let terminal = Terminal::running(&project, script);
    resize(&terminal.keyboard, 77);
    project.wait_for("seen");
    assert_eq!(terminal.screen_and_status().1, Some(0));
}

#[test]
fn ctrl_c_reaches_the_command_once() {
    let project = Project::new();
    let script = "trap 'echo caught; stop=1' INT; : > ready\n\
        until [ \"$stop\" ]; do :; done; sleep 0.3; sleep 0; echo clean; exit 130";
    let mut terminal = Terminal::running(&project, script);
    terminal.keyboard.write_all(b"\x03").unwrap();
    let (screen, status) = terminal.screen_and_status();
    assert_eq!((&*screen.replace("^C", ""), status), ("caught\r\nclean\r\n", Some(130)));
    assert!(project.logs().is_empty());
}
