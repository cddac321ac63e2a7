//! Small logs, and the forms that they are packed in.

use std::io::{Cursor, Write};
use std::process::Stdio;

use flate2::write::GzEncoder;
use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::support::{self, Run, Scratch};

/// A new environment with these packages, such as `quill-1.0 inkpot-2.1`.
pub fn install(packages: &str) -> String {
    format!(
        "$ python -m venv env\n$ env/bin/pip install quill\nSuccessfully installed {packages}\n"
    )
}

/// A Read the Docs log of build `id`, run on that minute of one day.
pub fn rtd(id: u64, version: &str, commit: &str, packages: &str, passed: bool) -> String {
    let time = format!("2026-03-01T{:02}:{:02}:00.000000Z", id / 60, id % 60);
    let info =
        format!("[rtd-command-info] start-time: {time}, end-time: {time}, duration: 0, exit-code:");
    let (success, code) = if passed { ("True", 0) } else { ("False", 2) };
    format!(
        "Read the Docs build information\nBuild id: {id}\nProject: site\nVersion: {version}\n\
         Commit: {commit}\nDate: {time}\nState: finished\nSuccess: {success}\n\n\n\
         {info} 0\npython -mvirtualenv $READTHEDOCS_VIRTUALENV_PATH\n\n\n\
         {info} 0\npython -m pip install quill\nSuccessfully installed {packages}\n\n\
         {info} {code}\npython make_pages.py\n"
    )
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn tar(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.as_ref().len() as u64);
        tar.append_data(&mut header, name.as_ref(), content.as_ref()).unwrap();
    }
    tar.into_inner().unwrap()
}

pub fn piped(scratch: &Scratch, args: &[&str], input: &[u8]) -> Run {
    let (reader, mut writer) = std::io::pipe().unwrap();
    std::thread::scope(|threads| {
        // A refusal may close the pipe early.
        threads.spawn(move || _ = writer.write_all(input));
        support::finish(scratch.command().args(args).stdin(Stdio::from(reader)))
    })
}

/// The changes of a `diff`, as `name old new`.
pub fn changes(diff: &Value) -> Vec<String> {
    let words = |change: &Value| {
        ["name", "old", "new"].map(|key| change[key].as_str().unwrap_or("-").to_owned())
    };
    diff["changes"].as_array().unwrap().iter().map(|change| words(change).join(" ")).collect()
}

/// Exit 2, no data, and one line that holds each of `words`.
#[track_caller]
pub fn assert_refused(run: &Run, words: &[&str]) {
    assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{run:?}");
    let errors: Vec<&str> = run.stderr.lines().filter(|line| !line.starts_with("note: ")).collect();
    assert_eq!(errors.len(), 1, "{run:?}");
    assert!(words.iter().all(|word| errors[0].contains(word)), "{words:?} in {run:?}");
}
