//! A project folder with stand-ins for uv and Python, so that `bisect` runs without either.

use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::Value;

use crate::support::{self, Run, Scratch};

/// What test commands can ask of the active environment.
const PRELUDE: &str = r#"
has() { ls -d "$VIRTUAL_ENV"/lib/*/site-packages/$1-${2:-*}.dist-info > /dev/null 2>&1; }
fail() { echo "$1"; exit 1; }
"#;

pub const KILN_2_FAILS: &str = "! has kiln '2.*' || fail 'TypeError: too hot'";

pub struct Workshop(pub Scratch);

impl Workshop {
    /// `old` and `new` are pins, separated by spaces.
    pub fn new(old: &str, new: &str) -> Self {
        Self::of_files(&old.replace(' ', "\n"), &new.replace(' ', "\n"))
    }

    pub fn of_files(old: &str, new: &str) -> Self {
        let workshop = Workshop(Scratch::new());
        workshop.0.write("old.txt", format!("{old}\n")).write("new.txt", format!("{new}\n"));
        workshop.0.write("calls", "");
        for folder in ["bin", "tmp"] {
            std::fs::create_dir(workshop.0.path(folder)).unwrap();
        }
        workshop.install("uv").install("python3.40")
    }

    /// kiln moves from 1.0 to 2.0, among 29 harmless upgrades.
    pub fn of_thirty() -> Self {
        let pins = |version: &str| {
            let others = (1..30).map(|n| format!("{}{n}", if n < 12 { "clay" } else { "slip" }));
            let names = others.chain(["kiln".to_owned()]);
            names.map(|name| format!("{name}=={version}")).collect::<Vec<_>>().join(" ")
        };
        Workshop::new(&pins("1.0"), &pins("2.0"))
    }

    pub fn install(self, program: &str) -> Self {
        let fake = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bisect/fake/installer");
        symlink(fake, self.0.path("bin").join(program)).unwrap();
        self
    }

    /// The command line as far as `--`.
    pub fn bisect(&self, options: &[&str]) -> Command {
        let mut command = self.0.command();
        command.env("PATH", format!("{}:/usr/bin:/bin", self.0.path("bin").display()));
        command.env("TMPDIR", self.0.path("tmp")).env("PYENV_ROOT", self.0.path("none"));
        command.args(["bisect", "old.txt", "new.txt", "--python", "python3.40"]);
        command.args(options).arg("--");
        command
    }

    pub fn command(&self, options: &[&str], script: &str) -> Command {
        self.0.write("check.sh", format!("{PRELUDE}{script}\n"));
        let mut command = self.bisect(options);
        command.args(["sh", "check.sh"]);
        command
    }

    pub fn text(&self, options: &[&str], script: &str) -> Run {
        support::finish(&mut self.command(options, script))
    }

    /// Also checks the exit status, and that only `--keep` leaves anything behind.
    pub fn json(&self, options: &[&str], script: &str) -> Value {
        let run = self.text(&[options, &["--format", "json"]].concat(), script);
        let report = run.json();
        assert_eq!(run.code, if report["status"] == "proved" { 0 } else { 2 }, "{run:?}");
        assert_eq!(self.is_tidy(), !options.contains(&"--keep"));
        report
    }

    pub fn is_tidy(&self) -> bool {
        self.0.path("tmp").read_dir().unwrap().next().is_none()
    }

    /// The operands of each install, in order.
    pub fn installs(&self) -> Vec<String> {
        let calls = self.0.read("calls");
        let installs = calls.lines().filter(|call| call.contains(" install "));
        let pins = |call: &str| {
            call.split(' ').filter(|it| it.contains("==")).collect::<Vec<_>>().join(" ")
        };
        installs.map(pins).collect()
    }
}

/// A log in which pip installs these `name-version` words into a new virtualenv.
pub fn pip_log(python: &str, packages: &str, ending: &str) -> String {
    format!(
        "$ python --version\nPython {python}\n$ python -m venv .venv\n\
         $ .venv/bin/pip install -r requirements.txt\nSuccessfully installed {packages}\n{ending}"
    )
}
