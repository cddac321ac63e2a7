//! What the targets in `fuzz/` run. Each takes any bytes, and panics only on a fault of ours.
//!
//! The unit tests compile and run this too, so it cannot fall behind the code.

use std::collections::BTreeSet;
use std::io::{Read, Write};

use crate::diff::Diff;
use crate::ecosystem::{formats, python::index};
use crate::explain;
use crate::extract::Extractor;
use crate::history::History;
use crate::load::Input;
use crate::lockfile::Request;
use crate::model::{ChangeKind, version};
use crate::model::{KeyTools, Kind, Place, Snapshot};
use crate::policy::{Policy, file::PolicyFile};
use crate::report::{self, Screen, check, json, show};
use crate::source::{Unpacker, remote};
use crate::text::{self, shell};

/// Parts one input into two builds.
const DIVIDER: &str = "\n@@@@\n";
const TERMINAL: Screen = Screen { width: Some(40), height: Some(20) };

/// Two logs, through every command and every format.
pub fn logs(data: &[u8]) {
    let read = |log: &[u8]| {
        let mut extractor = Extractor::new(crate::ecosystem::reading(), None);
        extractor.read(log, None, &Place::default()).ok()?;
        extractor.finish()
    };
    let (old, new) = halves(data);
    if let (Some(old), Some(new)) = (read(old), read(new)) {
        every_command(&old, &new);
    }
}

/// Two lockfiles, then an environment's own files and the policy file.
pub fn locks(data: &[u8]) {
    const NAMES: [&str; 6] =
        ["", "a.lock", "a.json", "requirements.txt", "environment.yml", "CMakeCache.txt"];
    let read = |bytes: &[u8]| {
        NAMES
            .iter()
            .find_map(|name| formats().read_file(name, bytes, &mut std::io::empty()).ok()?)
    };
    let (old, new) = halves(data);
    let text = String::from_utf8_lossy(old);
    let (old, new) = (read(old), read(new));
    if let (Some(old), Some(new)) = (&old, &new) {
        every_command(old, new);
    }
    if let (Ok(file), Some(build)) = (PolicyFile::read(&text), &new) {
        judge(&file.policy(crate::ecosystem::naming()), &Snapshot::default(), build);
    }
    environment_files(&text).expect("a temporary folder can be written");
}

/// Reads an environment's folder with `text` as each of its files in turn.
fn environment_files(text: &str) -> std::io::Result<()> {
    let files = [
        ("pyvenv.cfg", ""),
        ("conda-meta/a.json", r#"{"name": "a", "version": "1"}"#),
        ("Lib/site-packages/a.dist-info/METADATA", "Name: a\nVersion: 1"),
        ("Lib/site-packages/a.dist-info/direct_url.json", "{}"),
    ];
    let folder = tempfile::tempdir()?;
    for (name, sound) in files {
        let path = folder.path().join(name);
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        std::fs::write(&path, text)?;
        _ = formats().read_folder(folder.path());
        std::fs::write(&path, sound)?;
    }
    Ok(())
}

/// An archive or a compressed file, down to the bytes of each log.
pub fn archives(data: &[u8]) {
    const MOST_BYTES: u64 = 1 << 20;
    let mut file = tempfile::tempfile().expect("a temporary file can be made");
    file.write_all(data).and_then(|()| std::io::Seek::rewind(&mut file)).expect("it has room");
    let mut total = 0;
    _ = Unpacker::new("input", None, MOST_BYTES).file(&file, &mut |log| {
        assert_printable(log.file.unwrap_or_default());
        total += std::io::copy(&mut log.head.chain(log.rest), &mut std::io::sink())?;
        Ok(())
    });
    assert!(total <= 8 * MOST_BYTES, "{total} bytes passed the limit of each layer");
}

/// A binary or a wheel, through every command and every format.
pub fn binaries(data: &[u8]) {
    let mut file = tempfile::tempfile().expect("a temporary file can be made");
    file.write_all(data).expect("it has room");
    match formats().read_artefact(&file, 1 << 20) {
        // Reports cost far more than parsing, so only some inputs pay for them.
        Ok(Some(artefact)) if data.len().is_multiple_of(8) => every_command(&artefact, &artefact),
        Ok(_) => {}
        Err(error) => assert_printable(&format!("{error:#}")),
    }
}

/// An index's page, a link, a script, a line to mask, or versions: the first byte chooses.
pub fn small_parsers(data: &[u8]) {
    let Some((choice, data)) = data.split_first() else { return };
    let text = String::from_utf8_lossy(data);
    match choice {
        b'i' => index::read_any_page(data),
        b'l' => remote::recognise_any_link(&text),
        b's' => {
            for command in shell::invocations(&text) {
                assert_eq!(command.words.len(), command.word_lines.len());
                _ = (command.program(), command.option(&["-r"]));
            }
        }
        b't' => assert_printable(&text::tidy(data)),
        _ => assert_total_order(&text.split(' ').take(4).collect::<Vec<_>>()),
    }
}

fn halves(data: &[u8]) -> (&[u8], &[u8]) {
    let divider = memchr::memmem::find(data, DIVIDER.as_bytes());
    divider.map_or((data, data), |at| (&data[..=at], &data[at + DIVIDER.len()..]))
}

fn every_command(old: &Snapshot, new: &Snapshot) {
    let key_tools = KeyTools::default();
    let between = |old, new| Diff::between(old, new, &crate::ecosystem::naming());
    let diff = between(old, new);
    assert_eq!(between(new, new).known().next(), None, "a build differs from itself");
    assert_eq!(moves(&diff, |how| how), moves(&between(new, old), opposite), "no mirror");
    let explanation = explain::explain(old, new, &diff, &crate::ecosystem::experts());
    let comparison = report::diff::Comparison {
        old,
        new,
        diff: &diff,
        explanation: &explanation,
        dates: None,
        next: None,
    };
    let (shown, compared) = (show::document(new, &key_tools), comparison.document(&key_tools));
    // No index has this address, so nothing is fetched.
    let request = Request { build: new, file_name: None, index_url: Some("") };
    for target in formats().targets() {
        let Ok(export) = (target.write)(&request) else { continue };
        assert_printable(&export.text);
        if target.is_own() && export.entries > 0 {
            let read = formats().read_file("", export.text.as_bytes(), &mut std::io::empty());
            assert!(matches!(read, Ok(Some(_))), "our own lock cannot be read: {read:?}");
        }
    }
    let outputs = [
        unstyled(&shown.text(TERMINAL)),
        json::to_string(&show::json::ShowJson::new(new)),
        unstyled(&compared.text(TERMINAL)),
        json::to_string(&report::diff::json::DiffJson::new(&comparison)),
        compared.markdown(),
    ];
    outputs.iter().for_each(|output| assert_printable(output));
    judge(&PolicyFile::default().policy(crate::ecosystem::naming()), old, new);
    // These cost as much as all the rest, so only some inputs pay for them.
    if outputs[1].len().is_multiple_of(8) {
        assert_printable(&shown.html().expect("the template renders"));
        assert_printable(&compared.html().expect("the template renders"));
        history(old, new);
    }
}

fn judge(policy: &Policy, lock: &Snapshot, build: &Snapshot) {
    let verdict = policy.judge(Some(lock), build);
    let gate = check::Check {
        argument: "build.log",
        lock: Some(lock),
        lock_file: check::LockFile::Other,
        formats: formats(),
        build,
        verdict: &verdict,
        selection: &[],
    };
    assert_printable(&unstyled(&gate.document().text(TERMINAL)));
    assert_printable(&gate.document().markdown());
    assert_printable(&json::to_string(&check::json::CheckJson::new(&gate)));
    for render in [check::junit::render, check::github::render] {
        assert_printable(&unstyled(&render(&gate)));
    }
}

fn history(old: &Snapshot, new: &Snapshot) {
    let inputs = [Input::Standard, Input::Path("new".into()), Input::Standard];
    let load =
        |input: &Input| Ok(Some(if matches!(input, Input::Standard) { old } else { new }.clone()));
    let (naming, experts) = (crate::ecosystem::naming(), crate::ecosystem::experts());
    let history = History::read(&inputs, &naming, &experts, load).expect("loading cannot fail");
    assert_printable(&unstyled(&report::history::document(&history).text(TERMINAL)));
    assert_printable(&json::to_string(&report::history::json::HistoryJson::new(&history)));
    assert_printable(&report::history::document(&history).html().expect("the template renders"));
}

fn opposite(how: ChangeKind) -> ChangeKind {
    match how {
        ChangeKind::Upgraded => ChangeKind::Downgraded,
        ChangeKind::Downgraded => ChangeKind::Upgraded,
        ChangeKind::Added => ChangeKind::Removed,
        ChangeKind::Removed => ChangeKind::Added,
        ChangeKind::Changed | ChangeKind::Unknown => how,
    }
}

fn moves(diff: &Diff, how: fn(ChangeKind) -> ChangeKind) -> BTreeSet<(Kind, String, ChangeKind)> {
    diff.changes.iter().map(|change| (change.kind, change.name.clone(), how(change.how))).collect()
}

fn assert_total_order(texts: &[&str]) {
    for kind in crate::ecosystem::kinds() {
        let order = |a, b| kind.rules.order(a, b);
        let is_at_most = |a, b| order(a, b).is_some_and(std::cmp::Ordering::is_le);
        for (a, b) in texts.iter().flat_map(|a| texts.iter().map(move |b| (*a, *b))) {
            assert_eq!(order(a, b), order(b, a).map(|it| it.reverse()), "{kind}: {a} and {b}");
            assert_eq!(version::bump(kind, a, b), version::bump(kind, b, a));
            for c in texts.iter().filter(|c| is_at_most(a, b) && is_at_most(b, c)) {
                assert!(is_at_most(a, c), "{kind}: {texts:?}");
            }
        }
    }
}

/// Without our own colours, which are the only escapes allowed.
fn unstyled(report: &str) -> String {
    text::pattern!("\x1b\\[[0-9]{1,2}m").replace_all(report, "").into_owned()
}

fn assert_printable(output: &str) {
    let control = output.chars().find(|c| c.is_control() && !matches!(c, '\n' | '\t'));
    assert_eq!(control, None, "in {output:?}");
}

#[cfg(test)]
mod tests;
