//! `--online`: what a suspect's release changed, and who requires what.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::mock::{Mock, Reply, run_online};
use crate::support::{Run, Scratch};

const PARTS: &str = "/venv/lib/python3.11/site-packages/quill/parts.py";

/// A wheel in which a large library comes between the source and the list of files.
fn wheel(source: &str) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, content) in [("quill/parts.py", source.as_bytes()), ("quill/fast.so", &[7; 2 << 20])]
    {
        zip.start_file(name, stored).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn publish(index: &Mock, name: &str, releases: &[(&str, Reply)], requires: &str) {
    let file = |(version, reply): &(&str, Reply)| {
        let file = format!("{name}-{version}-py3-none-any.whl");
        index.on(&format!("/files/{file}"), reply.clone());
        let metadata = format!("Metadata-Version: 2.1\nRequires-Dist: {requires}\n");
        index.on(&format!("/files/{file}.metadata"), Reply::ok(metadata));
        json!({ "filename": file, "url": format!("/files/{file}"), "upload-time": "2020-01-01T00:00:00Z" })
    };
    let files: Vec<Value> = releases.iter().map(file).collect();
    index.on(&format!("/simple/{name}/"), Reply::json(json!({ "files": files })));
}

fn index(old: &str, new: Reply) -> Mock {
    let index = Mock::start();
    publish(&index, "quill", &[("1.4", Reply::ok(wheel(old)).in_ranges()), ("1.5", new)], "sand");
    index
}

fn explain(scratch: &Scratch, index: &Mock, (path, source): (&str, &str), exception: &str) -> Run {
    let log = |packages: &str, output: &str, status| {
        format!(
            "$ python -m venv .venv\n$ pip install -r requirements.txt\nSuccessfully installed {packages}\n\
             $ python app.py\n{output}\nThe command \"python app.py\" exited with {status}.\n"
        )
    };
    let error = format!(
        "Traceback (most recent call last):\n  File \"{path}\", line 1, in <module>\n    {source}\n{exception}"
    );
    scratch.write("old.log", log("blotter-1.0 quill-1.4 sand-1.0", "", 0));
    scratch.write("new.log", log("blotter-2.0 quill-1.5 sand-1.1", &error, 1));
    let arguments = ["explain", "new.log", "--baseline", "old.log", "--online", "--format", "json"];
    let run =
        run_online(scratch, &arguments, &[("PIP_INDEX_URL", &format!("{}/simple", index.url))]);
    assert_eq!(run.code, 0, "{run:?}");
    run
}

/// What the rule says of any suspect.
fn finding(run: &Run, rule: &str) -> Option<String> {
    let report = run.json();
    let suspects = report["suspects"].as_array().unwrap().iter();
    let mut reasons = suspects.flat_map(|it| it["reasons"].as_array().unwrap());
    Some(reasons.find(|it| it["rule"] == rule)?["text"].as_str().unwrap().to_owned())
}

fn between(old: &str, new: &str, frame: (&str, &str), exception: &str) -> Run {
    explain(&Scratch::new(), &index(old, Reply::ok(wheel(new)).in_ranges()), frame, exception)
}

#[test]
fn a_member_that_only_the_old_release_defines_is_strong_evidence() {
    let (old, new) =
        ("class Nib:\n    def __init__(self):\n        self.width = 1\n", "class Nib: pass\n");
    let lacks = |new, name| {
        let exception = format!("AttributeError: {name}");
        between(old, new, ("/src/app.py", "go()"), &exception)
    };
    let run = lacks(new, "'Nib' object has no attribute 'width'");
    assert_eq!(
        finding(&run, "definition-gone").unwrap(),
        "1.4 defines `Nib.width` (quill/parts.py:3), and 1.5 does not"
    );
    let first = &run.json()["suspects"][0];
    assert_eq!((&first["name"], &first["confidence"]), (&json!("quill"), &json!("likely")));
    for (new, name) in [
        (new, "'Nib' object has no attribute 'widht'"),
        (new, "'NoneType' object has no attribute 'width'"),
        (new, "'Own' object has no attribute 'width'"),
        (old, "'Nib' object has no attribute 'width'"),
    ] {
        assert_eq!(finding(&lacks(new, name), "definition-gone"), None, "{name}");
    }
}

#[test]
fn a_name_that_a_module_lost_is_cited_in_the_old_release() {
    let exception = "ImportError: cannot import name 'dip' from 'quill.parts'";
    let lost = |old, new| {
        finding(&between(old, new, ("/src/app.py", "go()"), exception), "definition-gone")
    };
    let old = "try:\n    from .ink import soak as dip\nexcept ImportError:\n    pass\n";
    assert_eq!(
        lost(old, "").unwrap(),
        "1.4 defines `quill.parts.dip` (quill/parts.py:2), and 1.5 does not"
    );
    assert_eq!(lost(old, "dip = 1\n"), None);
    assert_eq!(lost("def f():\n    dip = 1\n", ""), None);
}

#[test]
fn a_refused_call_is_blamed_on_a_release_that_changed_that_parameter() {
    let changed = |new: &str, refusal: &str| {
        let run = between(
            "def dip(ink, depth=1): pass\n",
            new,
            ("/src/app.py", "go()"),
            &format!("TypeError: dip() {refusal}"),
        );
        finding(&run, "signature-changed")
    };
    let unexpected = "got an unexpected keyword argument 'depth'";
    assert_eq!(
        changed("def dip(ink): pass\n", unexpected).unwrap(),
        "the parameter `depth` of `dip` changed from 1.4 to 1.5 (quill/parts.py:1)"
    );
    assert!(
        changed("def dip(ink, depth): pass\n", "missing 1 required positional argument: 'depth'")
            .is_some()
    );
    assert_eq!(changed("def dip(ink): pass\n", &unexpected.replace("depth", "dpeth")), None);
    assert_eq!(
        changed("def dip(ink, depth): pass\n", "missing 1 required positional argument: 'ink'"),
        None
    );
    let too_many = "takes 1 positional argument but 2 were given";
    assert!(changed("def dip(ink, *, depth=1): pass\n", too_many).is_some());
    assert_eq!(changed("def dip(ink: str, deep=2): pass\n", too_many), None);
}

#[test]
fn a_message_counts_only_if_the_raisers_old_release_lacks_it() {
    let raising = "raise ValueError('a nib must be cut before it is used')";
    let is_new = |old, path| {
        let run = between(
            old,
            raising,
            (path, raising),
            "ValueError: a nib must be cut before it is used",
        );
        finding(&run, "message-is-new")
    };
    assert_eq!(
        is_new("", PARTS).unwrap(),
        "the message is in 1.5 (quill/parts.py), and not in 1.4"
    );
    assert_eq!(is_new("raise ValueError('a nib must be cut first')", PARTS), None);
    assert_eq!(is_new("", "/src/app.py"), None);
}

#[test]
fn a_packages_refusal_counts_though_it_is_worded_as_an_assertion() {
    let raising = "raise AssertionError('Nibs must be cut before use')";
    let run = between("", raising, (PARTS, raising), "AssertionError: Nibs must be cut before use");
    assert!(finding(&run, "message-is-new").is_some(), "{run:?}");
}

#[test]
fn a_failing_line_counts_only_if_the_old_release_lacks_it() {
    let line = "send(body, chunked=True)";
    let is_new = |old| finding(&between(old, line, (PARTS, line), "KeyError: 3"), "line-is-new");
    assert_eq!(
        is_new("send(body)").unwrap(),
        "its line that failed is in 1.5 (quill/parts.py), and not in 1.4"
    );
    assert_eq!(is_new(line), None);
}

#[test]
fn metadata_says_what_the_crashed_package_requires() {
    let run = between("", "", (PARTS, "go()"), "KeyError: 3");
    assert_eq!(
        finding(&run, "dependency").unwrap(),
        "it is required by quill, in whose code the error arose"
    );
}

#[test]
fn only_the_source_is_fetched_and_only_once() {
    let (scratch, index) =
        (Scratch::new(), index("class Nib:\n    width = 1\n", Reply::ok(wheel(""))));
    let ask = || {
        explain(
            &scratch,
            &index,
            (PARTS, "go()"),
            "AttributeError: 'Nib' object has no attribute 'width'",
        )
    };
    // The new wheel's server knows no ranges.
    assert!(finding(&ask(), "definition-gone").is_some());
    assert_eq!(index.requests("quill-1.4-py3-none-any.whl ").len(), 2);
    let asked = index.requests("GET /files").len();
    assert!(finding(&ask(), "definition-gone").is_some());
    assert_eq!(index.requests("GET /files").len(), asked);
}

#[test]
fn a_wheel_that_cannot_be_read_leaves_the_offline_answer() {
    for reply in [Reply::status(404), Reply::ok("no archive"), Reply::ok(wheel("")).cut()] {
        let index = index("class Nib:\n    width = 1\n", reply);
        let run = explain(
            &Scratch::new(),
            &index,
            (PARTS, "go()"),
            "AttributeError: 'Nib' object has no attribute 'width'",
        );
        assert_eq!(finding(&run, "definition-gone"), None);
        assert_eq!(run.json()["suspects"][0]["name"], "quill");
        assert!(
            run.stderr.starts_with("warning: cannot read quill-1.5-py3-none-any.whl"),
            "{run:?}"
        );
    }
}

#[test]
fn a_name_that_the_old_release_lacks_too_makes_no_likely_cause() {
    let exception = "AttributeError: module 'quill.parts' has no attribute 'dip'";
    let is_likely = |old| {
        let run = between(old, "", ("/src/app.py", "go()"), exception);
        run.json()["suspects"][0]["confidence"] == "likely"
    };
    assert!(!is_likely("def soak(): pass\n"));
    assert!(is_likely("from ink import *\n"));
}
