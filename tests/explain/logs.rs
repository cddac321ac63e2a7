//! Writes small logs, and reads what `diff` makes of them.

use serde_json::Value;

use crate::support::{self, Scratch};

pub const SITE: &str = "/home/ci/project/.venv/lib/python3.11/site-packages";

/// A GitHub Actions step.
pub fn step(command: &str, output: &str) -> String {
    format!(
        "##[group]Run {command}\n{command}\nshell: /usr/bin/bash -e {{0}}\n##[endgroup]\n{output}\n"
    )
}

pub fn passed(steps: &str) -> String {
    format!("{steps}Cleaning up orphan processes\n")
}

pub fn failed(steps: &str) -> String {
    format!("{steps}##[error]Process completed with exit code 1.\n")
}

/// Python's version, and an install of `name-version` words into a new environment.
pub fn install(python: &str, packages: &str) -> String {
    step("python --version", &format!("Python {python}"))
        + &step("python -m venv .venv", "")
        + &step("pip install -r requirements.txt", &format!("Successfully installed {packages}"))
}

/// A configure with one compiler, these options and this output.
pub fn configure(compiler: &str, options: &str, output: &str) -> String {
    let output = format!(
        "-- The CXX compiler identification is {compiler}\n{output}\n-- Configuring done\n\
         -- Build files have been written to: /home/ci/project/build"
    );
    step(&format!("cmake -S . -B build {options}"), &output)
}

/// Frames are a path and its source line, outermost first. `@` stands for site-packages.
pub fn traceback(frames: &[(&str, &str)], exception: &str) -> String {
    let frame = |(path, source): &(&str, &str)| {
        format!("  File \"{}\", line 7, in run\n    {source}\n", path.replace('@', SITE))
    };
    let frames: String = frames.iter().map(frame).collect();
    format!("Traceback (most recent call last):\n{frames}{exception}")
}

#[derive(Debug)]
pub struct Report(pub Value);

pub fn compare(old: &str, new: &str) -> Report {
    Report(support::diff(old, new))
}

/// A script that passes with the old packages, and prints `error` and fails with the new.
pub fn broken(old: &str, new: &str, error: &str) -> Report {
    compare(
        &passed(&(install("3.11.4", old) + &step("python app.py", ""))),
        &failed(&(install("3.11.4", new) + &step("python app.py", error))),
    )
}

pub fn text(old: &str, new: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("old.log", old).write("new.log", new).run(["diff", "old.log", "new.log"]).stdout
}

pub fn strings<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

impl Report {
    pub fn behaviour(&self) -> &Value {
        &self.0["behaviour"]
    }

    pub fn conclusion(&self) -> &str {
        self.behaviour()["conclusion"].as_str().unwrap()
    }

    pub fn error(&self) -> &str {
        self.behaviour()["failure"]["error"]["text"].as_str().unwrap_or_default()
    }

    /// `likely name` or `possible name`, or nothing.
    pub fn first(&self) -> String {
        let suspect = &self.0["suspects"][0];
        let words = ["confidence", "name"].map(|field| suspect[field].as_str().unwrap_or_default());
        words.join(" ").trim().to_owned()
    }

    pub fn remedy(&self) -> &str {
        self.0["suspects"][0]["remedy"].as_str().unwrap()
    }

    /// `new 2 warning: text`, for each group.
    pub fn symptoms(&self) -> Vec<String> {
        let group = |group: &Value| {
            let word = |field: &str| group[field].as_str().unwrap().to_owned();
            format!("{} {} {}", word("change"), group["count"], word("text"))
        };
        self.behaviour()["symptoms"].as_array().unwrap().iter().map(group).collect()
    }
}
