//! Every `builddrift` command of the manual runs, and prints what the manual shows.
//!
//! Scripts stand in for the other programs. A command that needs an index or a service, or that
//! has a placeholder, is only parsed.

use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use crate::manual::{blocks, pages, read};
use crate::support::{self, Run, Scratch, fixture};

/// What the manual calls a file, and the fixture that plays it.
const FILES: [(&str, &str); 6] = [
    ("old.log green.log py3.11-docs.log logs/py312.log", "rocm-docs/old.log"),
    ("new.log red.log build.log ci.log logs/py313.log", "rocm-docs/new.log"),
    ("freeze.txt", "rocm-docs/old.freeze"),
    ("uv.lock", "inventories/uv.lock"),
    ("old/libkiln.so", "binaries/libhip.so"),
    ("new/libkiln.so", "binaries/libcuda.so"),
];
const STAND_INS: [(&str, &str); 2] =
    [("tox uv pytest", "echo 'Successfully installed six-1.16.0'"), ("jq", "cat")];

fn workplace(page: &Path) -> Scratch {
    let scratch = Scratch::new();
    symlink(fixture(""), scratch.path("fixtures")).unwrap();
    let copy = |name: &str, from: &str| _ = scratch.write(name, bytes(from));
    for (names, from) in FILES {
        names.split(' ').for_each(|name| copy(name, from));
    }
    if page.ends_with("cargo.md") {
        copy("Cargo.lock", "inventories/Cargo.lock");
        copy("old/Cargo.lock", "inventories/Cargo.lock");
        copy("build.log", "pairs/rand-09-distributions/new.log");
    } else if page.ends_with("native.md") {
        scratch.write("builddrift.toml", blocks(&read(page), "toml")[0]);
    } else if page.ends_with("run.md") {
        assert_eq!(scratch.run(["run", "--name", "nightly", "--", "cat", "old.log"]).code, 0);
    }
    for (names, script) in STAND_INS {
        for path in names.split(' ').map(|name| format!("bin/{name}")) {
            scratch.write(&path, format!("#!/bin/sh\n{script}\n"));
            std::fs::set_permissions(scratch.path(&path), PermissionsExt::from_mode(0o755))
                .unwrap();
        }
    }
    scratch.write(".venv/pyvenv.cfg", "version = 3.12.1\n");
    let six = ".venv/lib/python3.12/site-packages/six-1.16.0.dist-info/METADATA";
    scratch.write(six, "Name: six\nVersion: 1.16.0\n");
    scratch.write(".local/share/bash-completion/completions/other", "");
    let mut wheel = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let metadata = ("kiln-1.0.dist-info/WHEEL", b"Wheel-Version: 1.0\n".to_vec());
    for (name, content) in [metadata, ("kiln/_C.so", bytes("binaries/libhip.so"))] {
        wheel.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        wheel.write_all(&content).unwrap();
    }
    let wheel = wheel.finish().unwrap().into_inner();
    scratch.write("dist/kiln-1.0-cp312-cp312-linux_x86_64.whl", wheel);
    scratch
}

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

fn shell(scratch: &Scratch, line: &str) -> Run {
    let ours = Path::new(env!("CARGO_BIN_EXE_builddrift")).parent().unwrap();
    let path = format!("{}:{}:/usr/bin:/bin", ours.display(), scratch.path("bin").display());
    let mut bash = Command::new("bash");
    bash.env_clear().env("PATH", path).env("HOME", scratch.path("")).current_dir(scratch.path(""));
    let line = line.replace("cargo run --release --", "builddrift");
    support::finish(bash.args(["-o", "pipefail", "-c", &format!("exec 2>&1; {line}")]))
}

/// In the page's order, each with what it prints if the page shows that.
fn commands(page: &str) -> Vec<(&str, Option<Vec<&str>>)> {
    let mut found = Vec::new();
    for (nth, part) in page.split("```").enumerate() {
        if let Some(session) = part.strip_prefix("console\n$ ") {
            for mut lines in session.split("\n$ ").map(str::lines) {
                found.push((lines.next().unwrap(), Some(lines.collect())));
            }
        } else if let Some(script) = part.strip_prefix("sh\n") {
            let own = script.lines().filter(|it| it.contains("builddrift "));
            found.extend(own.map(|line| (line, None)));
        } else if nth % 2 == 0 {
            let quoted = part.split('`').skip(1).step_by(2);
            found.extend(quoted.filter(|it| it.starts_with("builddrift ")).map(|it| (it, None)));
        }
    }
    found
}

fn can_run(command: &str) -> bool {
    let words = shlex::split(command).unwrap();
    let is_placeholder = |it: &String| it.len() > 2 && it.bytes().all(|b| b.is_ascii_uppercase());
    let is_outside =
        |it: &String| it.contains("://") || ["bisect", "--since", "--online"].contains(&&**it);
    let is_a_mention = words.len() == 2 && words[1] != "capture" || command.ends_with("--");
    !is_a_mention && !words.iter().any(|it| is_placeholder(it) || is_outside(it))
}

/// Whether `printed` is `shown`, in which a line with only `…` stands for any number of lines.
fn agrees(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line.trim() == "…" => {
            (0..=printed.len()).any(|skipped| agrees(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && agrees(rest, &printed[1..]),
    }
}

#[test]
fn every_command_of_the_manual_runs_and_prints_what_it_shows() {
    let (mut faults, mut ran) = (Vec::new(), 0);
    for page in pages() {
        let (text, scratch) = (read(&page), workplace(&page));
        for (command, shown) in commands(&text) {
            let (run, is_right);
            if can_run(command) {
                (run, ran) = (shell(&scratch, command), ran + 1);
                let printed: Vec<&str> = run.stdout.lines().collect();
                let most = i32::from(command.contains("builddrift check"));
                is_right =
                    (0..=most).contains(&run.code) && shown.is_none_or(|it| agrees(&it, &printed));
            } else {
                let words =
                    shlex::split(&command.replace("DATE", "yesterday").replace("NAME", "show"))
                        .unwrap();
                let options = words[1..].iter().map(String::as_str).take_while(|it| *it != "--");
                run = scratch.run(options.chain(["--help"]));
                is_right = run.code == 0;
            }
            if !is_right {
                faults.push(format!("{}: {command}\n{}{}", page.display(), run.stdout, run.stderr));
            }
        }
    }
    assert!(faults.is_empty() && ran > 40, "{ran} ran\n{}", faults.join("\n"));
}
