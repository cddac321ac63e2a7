//! Logs behind a prefix, in a notebook or in records, and copies that are damaged.

use serde_json::json;

use crate::support::{Scratch, diff, facts, show};
use crate::wrap::prefixed;
use crate::{outcome, packages};

const INSTALL: &str = "$ pip install quill\nCollecting quill\n  Downloading quill-2.0.tar.gz (6 kB)\n\
    Collecting nib (from quill)\nInstalling collected packages: nib, quill\n\
    Successfully installed nib-1.4 quill-2.0\n";
const INSTALLED: [&str; 2] = ["nib 1.4", "quill 2.0"];

fn refusal(log: impl AsRef<[u8]>) -> String {
    let run = Scratch::new().write("build.log", log).run(["show", "build.log"]);
    assert_eq!(run.code, 2, "{run:?}");
    run.stderr
}

#[test]
fn any_prefix_on_every_line_is_taken_off() {
    for prefix in [
        "web-1  | ",
        "\x1b[36mweb_1  |\x1b[0m ",
        "web-1  | 2026-03-04T05:06:07.123456789Z ",
        "05:06:07 web.1  | ",
        "shop_web.1.k3x9@node-2    | ",
        "remote: ",
        "    default: ",
        "==> amazon-ebs.image: ",
        "Mar 04 05:06:07 box build.sh[4#]: ",
        "Mar  4 05:06:07 box build.sh[412]: ",
        "2026-03-04T05:06:07+0100 box sh[412]: ",
        "[   1#.345678] cloud-init[901]: ",
        "2026-03-04T05:06:07.123456789Z stdout F ",
        "2026-03-04T05:06:07.123456+00:00 app[web.1]: ",
        "2026-03-04 05:06:07,123 - build - INFO - ",
        "2026/03/04 05:06:07 ",
        "[2026-03-04, 05:06:07 UTC] {subprocess.py:93} INFO - ",
        "[pod/shop-7d9f/web] ",
        "[INFO] ",
        "INFO:root:",
        "null_resource.box (remote-exec): ",
        "     #\t",
        "#: ",
        "# | ",
        "logs/build.log:#:",
        "| ",
    ] {
        let lines = (7..).zip(INSTALL.lines());
        let line =
            |(at, line): (u8, _)| format!("{}{line}\n", prefix.replace('#', &at.to_string()));
        let log: String = lines.map(line).collect();
        assert_eq!(packages(&log), INSTALLED, "{prefix:?}");
        assert_eq!(packages(log.replace('\n', "\r")), INSTALLED, "{prefix:?}");
        assert_eq!(diff(INSTALL, &log)["changes"], json!([]), "{prefix:?}");
    }
}

#[test]
fn services_that_speak_at_once_are_machines_of_their_own() {
    let (web, worker) = (INSTALL.lines(), INSTALL.replace("1.4", "1.5"));
    let both = web.zip(worker.lines()).map(|(web, worker)| {
        format!("web-1     | {web}\ndb-1      | checkpoint starting\nworker-1  | {worker}\n")
    });
    let log = format!("Attaching to db-1, web-1, worker-1\n{}", both.collect::<String>());
    let shown = show(&log);
    let facts = shown["facts"].as_array().unwrap().iter().filter(|fact| fact["name"] == "nib");
    let mut versions: Vec<_> = facts.map(|fact| fact["value"].as_str().unwrap()).collect();
    versions.sort_unstable();
    assert_eq!(versions, ["1.4", "1.5"]);
    let alone: String = log.split_inclusive('\n').filter(|it| !it.starts_with("worker")).collect();
    assert_eq!(packages(alone), INSTALLED);
}

#[test]
fn what_some_lines_quote_is_no_prefix() {
    let quoted = prefixed("helper: ", "Collecting ghost\nSuccessfully installed ghost-1.0\n");
    assert_eq!(packages(format!("{INSTALL}{quoted}")), INSTALLED);
    for text in ["# Python 3.12.1\n# pytest 8.0.0\n", "- Python 3.12.1\n- pytest 8.0.0\n"] {
        assert!(refusal(text).contains("not a build log"));
    }
}

#[test]
fn hosts_state_their_tools_and_their_verdict() {
    let heroku = "-----> Installing Python 3.12.9\n       Collecting nib\n !     Push rejected, failed to compile.\n";
    let render = "==> Using Python version 3.12.9 via /src/.python-version\n==> Build successful\n";
    for (log, verdict) in [(prefixed("remote: ", heroku), "failure"), (render.into(), "success")] {
        assert_eq!(facts(&show(&log), "tool"), ["python 3.12.9"]);
        assert_eq!(outcome(log), verdict);
    }
    assert_eq!(outcome("9:10:00 AM: Build failed due to a user error: exit code: 2\n"), "failure");
}

#[test]
fn stamps_within_lines_and_a_pages_entities_are_undone() {
    let stamp = "[2026-03-04 05:06:07.123456] ";
    let log = format!("Installed 2 packages in 5ms\n + nib=={stamp}1.4\n {stamp}+ quill==2.0\n");
    assert_eq!(packages(log), INSTALLED);
    let log = "Requirement already satisfied: nib&gt;=1 in /v/lib/site-packages (1.4)\n";
    assert_eq!(packages(log), ["nib 1.4"]);
}

#[test]
fn a_notebooks_cells_are_commands_and_only_their_outputs_are_read() {
    let cell = |source: &str, output| json!({ "cell_type": "code", "execution_count": 1, "outputs": output, "source": source });
    let (start, end) = INSTALL.split_once('\n').unwrap().1.split_at(30);
    let lines: Vec<_> = end.split_inclusive('\n').collect();
    let notebook = json!({ "cells": [
        { "cell_type": "markdown", "source": ["Successfully installed ghost-1.0 ghoul-1.0\n"] },
        cell("%pip install quill", json!([{ "text": start }, { "text": lines }])),
        cell("!pip freeze", json!([{ "text": ["ink==3.0\n", "nib==1.4\n", "quill==2.0"] }])),
        cell("print(wish)", json!([{ "text": "wish==9.0\n" }])),
        cell("import pen", json!([{ "traceback": ["\x1b[31mImportError\x1b[0m: no pen"] }])),
    ]});
    let saved = format!("{notebook:#}");
    for text in [&saved, &notebook.to_string()] {
        assert_eq!(packages(text), ["ink 3.0", "nib 1.4", "quill 2.0"]);
        assert_eq!(outcome(text), "failure");
    }
    let line = saved.lines().position(|line| line.contains("ink==")).unwrap() + 1;
    assert_eq!(show(&saved)["facts"][0]["line"], line);
    assert!(refusal(&saved[..saved.len() / 2]).contains("damaged notebook"));
}

#[test]
fn records_in_json_are_read_and_those_of_one_line_joined() {
    let records = |key: &str, texts: Vec<&str>| -> String {
        texts.iter().map(|text| format!("{}\n", json!({ key: text, "stream": "stdout" }))).collect()
    };
    assert_eq!(packages(records("MESSAGE", INSTALL.lines().collect())), INSTALLED);
    let (start, end) = INSTALL.split_at(INSTALL.len() - 3);
    let pieces = start.split_inclusive('\n').chain([end]).collect();
    assert_eq!(packages(records("log", pieces)), INSTALLED);
}

fn long_install() -> String {
    let names = || (0..24).map(|number| format!("package{number}"));
    let list: Vec<_> = names().map(|name| format!("{name}-1.26.4")).collect();
    let names: Vec<_> = names().collect();
    let (names, list) = (names.join(", "), list.join(" "));
    format!("Installing collected packages: {names}\nSuccessfully installed {list}\nDone\n")
}

#[test]
fn wrapped_or_cut_lines_are_refused_by_name() {
    let log = long_install();
    for width in [60, 80, 97, 120] {
        let pieces = log.lines().flat_map(|line| line.as_bytes().chunks(width));
        let folded: Vec<u8> = pieces.flat_map(|piece| [piece, b"\n"].concat()).collect();
        assert!(refusal(folded).contains(&format!("wrapped at {width} columns")), "{width}");
        let options =
            textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
        assert!(refusal(textwrap::fill(&log, options)).contains("wrapped"), "{width}");
    }
    let cut: String = log.lines().map(|line| format!("{line:.79}>\n")).collect();
    assert!(refusal(cut).contains("cut off at 80 columns"));
}

#[test]
fn lines_that_fill_the_width_on_purpose_are_no_damage() {
    let rule = |title: &str| format!("{title:=^80}\n");
    let tests = format!("{:74}[100%]\n", "tests/test_nib.py ..");
    let log =
        [INSTALL, &rule(" test session starts "), "rootdir: /src\n", &tests, "done\n"].concat();
    assert_eq!(packages(log + &rule(" 2 passed in 0.1s ")), INSTALLED);
    assert_eq!(packages(long_install() + "dist/quill-2.0.tar.gz\n").len(), 24);
}

#[test]
fn a_saved_page_or_document_is_refused_though_it_shows_an_install() {
    for start in ["<!DOCTYPE html>", "<!-- saved from a page -->\n<html>", "<pre>"] {
        assert!(refusal(format!("{start}\n{INSTALL}")).contains("web page"));
    }
    assert!(refusal(format!("{{\\rtf1\\ansi\n{INSTALL}}}")).contains("rich text"));
}
