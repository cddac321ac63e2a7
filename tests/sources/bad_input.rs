//! Inputs that hold no log, or too much: one sentence, and exit 2.

use crate::logs::{assert_refused, gzip, install, piped, tar, zip};
use crate::support::{Scratch, facts, show};

#[track_caller]
fn assert_file_refused(content: impl AsRef<[u8]>, flags: &[&str], words: &str) {
    let scratch = Scratch::new();
    scratch.write("input", &content);
    assert_refused(
        &scratch.run([&["show", "input"], flags].concat()),
        &["cannot read input", words],
    );
    let run = piped(&scratch, &[&["show", "-"], flags].concat(), content.as_ref());
    assert_refused(&run, &["cannot read stdin", words]);
}

#[test]
fn a_missing_file() {
    assert_refused(&Scratch::new().run(["show", "nowhere.log"]), &["nowhere.log", "no such file"]);
}

#[test]
fn an_empty_file() {
    for empty in [&b""[..], b" \r\n\n", b"\xef\xbb\xbf", b"\xff\xfe\r\0\n\0", &gzip("")] {
        assert_file_refused(empty, &[], "it is empty");
    }
}

#[test]
fn a_binary_file() {
    assert_file_refused((0..=255).cycle().take(9000).collect::<Vec<u8>>(), &[], "binary file");
    assert_file_refused(b"\xfd7zXZ\0\0\x04", &[], "xz -dc");
}

#[test]
fn a_stray_nul_or_utf16_is_not_binary() {
    let log = install("quill-1.0");
    let utf16 = format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("a\0b\n{log}").into_bytes(), utf16] {
        assert_eq!(facts(&show(bytes), "python-package"), ["quill 1.0"]);
    }
}

#[test]
fn text_that_is_no_log() {
    assert_file_refused(
        "Fix the title #3\nConversation\n+ one more line\n",
        &[],
        "not a build log",
    );
    assert_file_refused("<!doctype html>\n<p>Build 3 failed</p>\n", &[], "a web page");
}

#[test]
fn a_folder_or_archive_without_logs() {
    assert_file_refused(zip(&[("logo.png", [0; 99])]), &[], "holds no log files");
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("logs")).unwrap();
    assert_refused(&scratch.run(["show", "logs"]), &["holds no log files"]);
}

#[test]
fn a_cut_archive_is_never_a_shorter_log() {
    let log =
        install("quill-1.0") + &(0..900).map(|line| format!("line {line}\n")).collect::<String>();
    let files = [("build.log", &log)];
    for packed in [gzip(&log), zip(&files), tar(&files), gzip(tar(&files))] {
        assert_file_refused(&packed[..packed.len() / 2], &[], "damaged or cut short");
    }
    let packed = gzip(tar(&files));
    assert_file_refused(&packed[..packed.len() - 4], &[], "damaged or cut short");
}

#[test]
fn a_compression_bomb_stops_at_max_size() {
    let text = vec![b'a'; 2 << 20];
    let files = [("build.log", &text)];
    let several = [("a.log.gz", gzip(&text[..600 << 10])), ("b.log.gz", gzip(&text[..600 << 10]))];
    for packed in [
        gzip(&text),
        gzip(gzip(&text)),
        zip(&files),
        gzip(tar(&files)),
        zip(&several),
        text.clone(),
    ] {
        assert_file_refused(packed, &["--max-size", "1M"], "more than 1.00 MiB; raise --max-size");
    }
}

#[test]
fn a_log_is_not_charged_twice_for_its_archive() {
    let log = install("quill-1.0") + &"filler\n".repeat(100_000);
    let scratch = Scratch::new();
    scratch.write("logs.tgz", gzip(tar(&[("build.log", log)])));
    assert_eq!(scratch.run(["show", "logs.tgz", "--max-size", "1MiB"]).code, 0);
}

#[test]
fn too_many_layers() {
    let nested =
        (0..7).fold(install("quill-1.0").into_bytes(), |inner, _| zip(&[("in.zip", inner)]));
    assert_file_refused(nested, &[], "more than 6 layers");
}

#[test]
fn too_many_entries() {
    let files: Vec<_> = (0..20_001).map(|number| (format!("{number}.log"), "")).collect();
    assert_file_refused(tar(&files), &[], "more than 20000 entries");
}

#[test]
fn a_name_that_would_fill_the_memory() {
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::GNULongName);
    header.set_size(17 << 20);
    header.set_cksum();
    assert_file_refused(
        [&header.as_bytes()[..], &vec![b'a'; 17 << 20]].concat(),
        &[],
        "list of entries",
    );
}

#[test]
fn one_file_or_one_pipe_is_not_two_builds() {
    let scratch = Scratch::new();
    scratch.write("red.log", install("quill-1.0"));
    assert_refused(&scratch.run(["diff", "red.log"]), &["red.log is one build"]);
    assert_refused(&piped(&scratch, &["diff", "-", "-"], b""), &["`-` is given twice"]);
}
