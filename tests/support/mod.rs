//! Runs the binary as a user would.
#![allow(dead_code, reason = "each test file uses its own part of this")]

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// What a run printed, and how it exited.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// The binary, run from the repository's root, without the variables that steer it.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_builddrift"));
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        let prefixes = [
            "GH_",
            "GITHUB_",
            "GITLAB_",
            "READTHEDOCS_",
            "CI_SERVER_",
            "BUILDDRIFT_",
            "CLICOLOR",
            "NO_COLOR",
        ];
        if prefixes.iter().any(|prefix| text.starts_with(prefix)) {
            command.env_remove(&name);
        }
    }
    command
}

pub fn finish(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    Run {
        code: output.status.code().unwrap_or(-1),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn run(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
    finish(command().args(args))
}

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(path)
}

/// Every `*.log` in a folder and its subfolders, in order.
pub fn logs_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let logs = |path: PathBuf| match path.extension() {
        _ if path.is_dir() => logs_under(&path),
        Some(extension) if extension == "log" => vec![path],
        _ => Vec::new(),
    };
    paths.into_iter().flat_map(logs).collect()
}

/// A folder that is deleted at the end of the test. Commands run inside it.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Scratch(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self) -> Command {
        let mut command = command();
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        finish(self.command().args(args))
    }
}

/// `show --format json` of a log with this content.
pub fn show(log: impl AsRef<[u8]>) -> Value {
    Scratch::new().write("build.log", log).run(["show", "build.log", "--format", "json"]).json()
}

/// `diff --format json` of two logs with this content.
pub fn diff(old: &str, new: &str) -> Value {
    Scratch::new()
        .write("old.log", old)
        .write("new.log", new)
        .run(["diff", "old.log", "new.log", "--format", "json"])
        .json()
}

/// The facts of one kind, as `name value`, with `scope: ` before those outside the main scope.
pub fn facts(shown: &Value, kind: &str) -> Vec<String> {
    let of_kind = shown["facts"].as_array().unwrap().iter().filter(|fact| fact["kind"] == kind);
    of_kind
        .map(|fact| {
            let scope =
                fact["scope"].as_str().map(|scope| format!("{scope}: ")).unwrap_or_default();
            let value = fact["value"].as_str().map(|value| format!(" {value}")).unwrap_or_default();
            format!("{scope}{}{value}", fact["name"].as_str().unwrap())
        })
        .collect()
}
