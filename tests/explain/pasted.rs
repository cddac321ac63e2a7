//! Text as people paste it: versions and an error, with no commands.

use crate::logs::{SITE, compare, failed, step, traceback};
use crate::support::{Scratch, facts, show};

const FREEZE: &str = "blotter==1.0\nquill==2.0\n";
const TABLE: &str = "Package Version\n------- -------\nblotter 1.0\nquill   2.0\n";
const ERROR: &str = "ImportError: cannot import name 'dip' from 'quill.pen'";
const BASELINE: &str = "$ pip freeze\nblotter==1.0\nink==1.0\nquill==1.0\n";

fn crash() -> String {
    traceback(&[("app.py", "import blotter"), ("@/blotter.py", "from quill.pen import dip")], ERROR)
}

#[test]
fn versions_and_an_error_are_read_in_any_order_and_dress() {
    let of_pytest = format!("tests/test_a.py:3: in <module>\n    import blotter\nE   {ERROR}");
    let marked =
        format!(">       import blotter\nE       {ERROR}\n\ntests/test_a.py:3: ImportError");
    for error in [crash(), of_pytest, marked] {
        for list in [FREEZE, TABLE] {
            for pasted in [
                format!("{list}\n{error}\n"),
                format!("{error}\n\n{list}"),
                format!(
                    "### It broke\n\n```python\n{error}\n```\nIs it blotter?\n\npip freeze:\n```\n{list}```\nThanks\n"
                ),
                format!("Versions:\n\n{list}\nSince Monday I get this:\n\n{error}\n\nAny ideas?\n"),
                format!(
                    "```\n$ python app.py\n{error}\n```\n\n**Environment**\n\n```\n{list}```\n"
                ),
            ] {
                assert_eq!(
                    facts(&show(&pasted), "python-package"),
                    ["blotter 1.0", "quill 2.0"],
                    "{pasted}"
                );
                let report = compare(BASELINE, &pasted);
                assert_eq!(report.error(), ERROR, "{pasted}");
                assert!(report.first().ends_with(" quill"), "{pasted}");
            }
        }
    }
}

#[test]
fn a_traceback_alone_is_an_input_and_prose_alone_is_none() {
    for pasted in [
        crash(),
        ERROR.to_owned(),
        crash() + "\n\nhelp",
        format!("I ran it and got:\n\n{}\n\nWhat is wrong?\nThanks\n", crash()),
    ] {
        assert_eq!(show(pasted)["error"]["text"], ERROR);
    }
    let scratch = Scratch::new();
    let run = scratch.write("a.txt", "It fails with an error.\nThanks\n").run(["show", "a.txt"]);
    assert_eq!(run.code, 2);
}

#[test]
fn only_a_whole_freeze_shows_that_a_package_is_gone() {
    let is_gone = |heading: &str| {
        let report = compare(BASELINE, &format!("{heading}\n{FREEZE}\n{}\n", crash())).0;
        let mut changes = report["changes"].as_array().unwrap().iter();
        changes.any(|it| it["name"] == "ink" && it["change"] == "removed")
    };
    assert!(is_gone("") && is_gone("Output of pip freeze:"));
    assert!(!is_gone("Versions:") && !is_gone("The relevant part of pip freeze:"));
}

#[test]
fn pins_that_were_only_asked_for_or_printed_are_no_facts() {
    for text in [
        format!("My requirements.txt:\n```\n{FREEZE}```\n{}\n", crash()),
        format!("It works with these:\n{FREEZE}\n{}\n", crash()),
        format!("Changes:\n- quill==1.0\n+quill==2.0\n\n{}\n", crash()),
        format!("ink>=1\n{FREEZE}\n{}\n", crash()),
        format!("$ ./plan\n{FREEZE}\n{}\n", crash()),
        format!("$ pip-compile\nResolving\n{FREEZE}\n{}\n", crash()),
        failed(&step("./plan", &format!("Versions:\n{FREEZE}"))),
    ] {
        assert_eq!(facts(&show(&text), "python-package"), [""; 0], "{text}");
    }
}

#[test]
fn a_stray_line_does_not_cut_a_freeze_short() {
    let pasted = format!("{FREEZE}note to self\nwax==3.0\n\n{}\n", crash());
    assert_eq!(facts(&show(pasted), "python-package"), ["blotter 1.0", "quill 2.0", "wax 3.0"]);
}

#[test]
fn a_notebooks_traceback_gives_its_frames() {
    for place in ["File @/quill/pen.py:3, in dip()", "@/quill/pen.py in dip()"] {
        let pasted = format!(
            "- blotter==2.0\n- quill==1.1\n\nOSError      Traceback (most recent call last)\nCell In[1], line 1\n\
             ----> 1 write()\n\n{}\n      2 def dip():\n----> 3     raise OSError\n\nOSError: dry\n",
            place.replace('@', SITE)
        );
        let report = compare(BASELINE, &pasted);
        assert_eq!((report.error(), report.first().as_str()), ("OSError: dry", "possible quill"));
    }
}
