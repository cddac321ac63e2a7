//! `run`, with shell scripts for builds.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod faults;
mod proving;
mod real;
mod signals;
mod state;
mod streams;
#[cfg(target_os = "linux")]
mod terminal;

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use support::{Run, Scratch};

const BUILDDRIFT: &str = env!("CARGO_BIN_EXE_builddrift");
const GREEN: &str = "echo 'Successfully installed clay-1.0 kiln-1.0'";
const RED: &str = "echo 'Successfully installed clay-1.1 kiln-2.0'
echo \"ImportError: cannot import name 'fire' from 'kiln'\" >&2
exit 3";

/// A project whose build is the script `build.sh`.
struct Project(Scratch);

impl Project {
    fn new() -> Self {
        Project(Scratch::new())
    }

    /// With no environment for the capture to find but those in the project.
    fn isolated(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path("")).env_clear().stdin(Stdio::null());
        command.env("PATH", format!("{}:/usr/bin:/bin", self.0.path("bin").display()));
        command
    }

    fn command(&self, options: &[&str], script: &str) -> Command {
        self.0.write("build.sh", format!("{script}\n"));
        let mut command = self.isolated(BUILDDRIFT);
        command.arg("run").args(options).args(["--", "sh", "build.sh"]);
        command
    }

    fn run(&self, options: &[&str], script: &str) -> Run {
        support::finish(&mut self.command(options, script))
    }

    /// `line` is run by a shell, in which `run` stands for `builddrift run`.
    fn shell(&self, line: &str) -> Run {
        let script = format!("run() {{ \"$0\" run \"$@\"; }}\n{line}");
        support::finish(self.isolated("sh").args(["-c", &script, BUILDDRIFT]))
    }

    fn report(&self, script: &str) -> Value {
        self.run(&["--report", "report.json"], script);
        self.json("report.json")
    }

    fn json(&self, file: &str) -> Value {
        serde_json::from_str(&self.0.read(file)).unwrap()
    }

    fn logs(&self) -> Vec<PathBuf> {
        let state = self.0.path(".builddrift");
        if state.exists() { support::logs_under(&state) } else { Vec::new() }
    }

    fn log_names(&self) -> Vec<String> {
        self.logs().iter().map(|log| log.file_name().unwrap().display().to_string()).collect()
    }

    /// Starts a script, and waits until it has made the file `ready`.
    fn start(&self, command: &mut Command) -> Child {
        let child = command.spawn().unwrap();
        self.wait_for("ready");
        child
    }

    fn wait_for(&self, file: &str) {
        let started = Instant::now();
        while !self.0.path(file).exists() {
            assert!(started.elapsed() < Duration::from_secs(120), "no {file} appeared");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

#[track_caller]
fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected `{expected}` in:\n{text}");
}
