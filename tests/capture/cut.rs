//! A block that lost lines is known to be cut, and claims nothing that it lost.

use crate::*;

fn sample() -> String {
    let other = "python-package coverage=complete in=/work/app/.tox/py";
    block(&[(VENV, &["idna 3.10", "six 1.16.0"]), (other, &["attrs 25.1.0"])])
}

fn is_known_cut(shown: &Value) -> bool {
    shown["incomplete"].to_string().contains("capture")
}

#[test]
fn a_block_cut_at_any_byte_is_known_to_be_and_changes_nothing() {
    let whole = sample();
    assert!(!is_known_cut(&show(&whole)));
    for end in whole.find('\n').unwrap()..whole.len() - 1 {
        let part = &whole[..end];
        assert!(is_known_cut(&show(part)), "{part}");
        assert_eq!(changes(&diff(&whole, part)), [""; 0], "{part}");
    }
}

#[test]
fn rows_never_join_another_list_whichever_lines_are_lost() {
    let whole = sample();
    let lines: Vec<&str> = whole.split_inclusive('\n').collect();
    for start in 0..lines.len() {
        for end in (start + 1..=lines.len()).filter(|end| (start, *end) != (0, lines.len())) {
            let part = [&lines[..start], &lines[end..]].concat().concat();
            assert!(is_known_cut(&show(&part)), "{part}");
            let found = changes(&diff(&whole, &part));
            assert!(found.is_empty(), "{found:?}\n{part}");
        }
    }
}

#[test]
fn a_wrapped_row_gives_no_version_and_spares_the_other_list() {
    let shown = show(sample().replace("1.16.0", "1.1\n6.0"));
    assert_eq!(scopes(&shown, "python-package"), [".venv partial clipped", "py complete"]);
    assert!(!shown["facts"].to_string().contains("six"));
}

#[test]
fn the_gate_does_not_pass_a_cut_block() {
    let scratch = Scratch::new();
    scratch.write("whole.txt", sample()).write("cut.txt", sample().replace("1/six 1.16.0;\n", ""));
    assert_eq!(scratch.run(["lock", "whole.txt", "-o", "builddrift.lock"]).code, 0);
    let status = |build| {
        let run = scratch.run(["check", build, "--lock", "builddrift.lock", "--format", "json"]);
        run.json()["status"].clone()
    };
    assert_eq!([status("whole.txt"), status("cut.txt")], ["pass", "unverified"]);
}

#[test]
fn a_later_format_is_not_guessed_at_but_new_kinds_and_attributes_are_skipped() {
    let later = show(sample().replace("capture 1", "capture 2"));
    assert!(later["incomplete"].to_string().contains("upgrade builddrift"));
    assert_eq!(facts(&later, "python-package"), [""; 0]);
    let grown = show(block(&[("gem", &["rake 13"]), (VENV, &["six 1.16.0 size=9"])]));
    assert!(!is_known_cut(&grown));
    assert_eq!(facts(&grown, "python-package"), ["six 1.16.0"]);
}
