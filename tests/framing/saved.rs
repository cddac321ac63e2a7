//! Terminals, PowerShell and browsers.

use crate::packages;
use crate::support::{Scratch, show};
use crate::wrap::utf16;

#[test]
fn what_a_terminal_would_not_show_is_gone() {
    for line in [
        "\x1b]0;title\x07Successfully installed six-1.16.0",
        "Successfully installed \x1b]8;;https://index.example\x1b\\six\x1b]8;;\x1b\\-1.16.0",
        "\x1b(B\x1b[?25lSuccessfully installed |\x08/\x08six-1.16.0\r\x1b[?25h",
        "\x1b7\x1b[24;0fProgress: [ 40%]\x1b8Successfully installed six-1.16.0",
        "working\x1b[2K\x1b[1GSuccessfully installed six-1.16.0\r   \r",
        "\x1b[8mha:////4Aa0b1c==\x1b[0mSuccessfully installed six-1.16.0",
        "travis_time:start:0a1b\x1b[0KSuccessfully installed six-1.16.0",
        "[?25h[32mSuccessfully installed six-1.16.0[0m",
        "\u{241b}[32mSuccessfully installed six-1.16.0\u{241b}[0m",
        "Successfully\u{a0}installed\u{a0}six-1.16.0",
    ] {
        assert_eq!(packages(format!("start\n{line}\n")), ["six 1.16.0"], "{line:?}");
    }
}

#[test]
fn lines_may_end_in_carriage_returns_alone() {
    assert_eq!(packages("$ pip freeze\ridna==3.7\rsix==1.16.0\r"), ["idna 3.7", "six 1.16.0"]);
}

#[test]
fn line_ends_may_be_mixed_and_a_progress_bar_is_still_drawn_over() {
    let names =
        ["arrow", "babel", "click", "dill", "emoji", "flask", "furo", "idna", "rich", "six"];
    let pins: String = names.iter().map(|name| format!("{name}==1.0\r")).collect();
    assert_eq!(packages(format!("Title\n$ pip freeze\n{pins}")).len(), names.len());
    let frames: String =
        names.iter().map(|name| format!("Successfully installed {name}-1.0\r")).collect();
    assert_eq!(packages(format!("Title\n{frames}\n")), ["six 1.0"]);
}

#[test]
fn powershells_error_records_are_unwrapped() {
    let log = "pip : Successfully installed attrs-23.2.0 babel-2.15.0 certifi-2024.7.4 idna-3.7 \n\
               markupsafe-2.1.5 six-1.16.0\nAt line:1 char:1\n+ pip install -r pins.txt 2>&1 > build.log\n+ ~~~~~~~\n    \
               + CategoryInfo          : NotSpecified: (:String) [], RemoteException\n    \
               + FullyQualifiedErrorId : NativeCommandError\n \ndone\n";
    for log in [log.to_owned(), log.replace('\n', "\n\n")] {
        let read = packages(utf16(&log));
        assert_eq!((read.len(), read[5].as_str()), (6, "six 1.16.0"));
    }
}

#[test]
fn line_numbers_are_those_of_the_file_as_it_was_saved() {
    let shown = show("Title\n\n> 10%\r100%\n>\n> Successfully installed six-1.16.0");
    assert_eq!(shown["facts"][0]["line"], 5);
}

#[test]
fn prose_with_prompts_and_lists_is_no_build() {
    let page = "# Release notes\n\n+ faster start\n+ fewer bugs\n\n```\n$ make install\n```\n";
    assert_eq!(Scratch::new().write("page.log", page).run(["show", "page.log"]).code, 2);
}
