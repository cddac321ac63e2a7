//! Prompts, traces and continued commands.

use crate::{options, packages};

const CONFIGURED: &str = "-- The C compiler identification is GNU 13.2.0\n";

#[test]
fn a_command_is_read_after_any_usual_prompt() {
    for prompt in [
        "$ ",
        "+ ",
        "++ ",
        "% ",
        "> ",
        "❯ ",
        "ci@box:~/src$ ",
        "ci@box:~/src $ ",
        "(base) (.venv) ci@box:~$ ",
        "root@0a1b2c:/src# ",
        "[ci@box src]$ ",
        "[root@box src]# ",
        "ci@laptop src % ",
        "laptop:src ci$ ",
        "~/src$ ",
        "(.venv) $ ",
        "09:41 [src]$ ",
        "[nightly] $ ",
        "bash-5.2# ",
        "/ # ",
        "➜  src git:(main) ✗ ",
        "PS C:\\src> ",
        "(.venv) PS D:\\my src> ",
        "C:\\src>",
        "(base) C:\\src>",
        "[command]",
        "[proc] Executing command: ",
    ] {
        assert_eq!(
            options(format!("{prompt}cmake -DFAST=ON .\n{CONFIGURED}")),
            ["FAST ON"],
            "{prompt}"
        );
    }
}

#[test]
fn a_command_goes_on_over_lines_in_each_shell() {
    for command in [
        "$ cmake \\\n  -DA=1 \\\n  -DB=2",
        "ci@box:~$ cmake \\\n> -DA=1 \\\n> -DB=2",
        "PS C:\\src> cmake `\n>> -DA=1 `\n>> -DB=2",
        "C:\\src>cmake ^\nMore? -DA=1 ^\nMore? -DB=2",
    ] {
        assert_eq!(options(format!("{command}\n{CONFIGURED}")), ["A 1", "B 2"], "{command}");
    }
}

#[test]
fn quoted_lines_and_here_documents_are_not_output() {
    for command in [
        "+ echo 'start\nSuccessfully installed ghost-1.0\nend'",
        "$ cat > notes <<EOF\n> Successfully installed ghost-1.0\n> EOF",
        "+ echo don't wait",
        "C:\\src>cd C:\\src\\app\\",
    ] {
        assert_eq!(
            packages(format!("{command}\nSuccessfully installed six-1.16.0\n")),
            ["six 1.16.0"],
            "{command}"
        );
    }
}

#[test]
fn what_only_looks_like_a_prompt_leaves_a_printed_file_unread() {
    for line in [
        "+ idna==3.7",
        "+ Added a note",
        "+ x = 1",
        "$ 5 a month",
        "ci@mail.example wrote: 50% done",
    ] {
        let log = format!(
            "Successfully installed six-1.16.0\n$ cat notes.md\n{line}\nSuccessfully installed ghost-1.0\n"
        );
        assert_eq!(packages(log), ["six 1.16.0"], "{line}");
    }
}

#[test]
fn a_traced_pipeline_keeps_its_first_command() {
    assert_eq!(packages("+ pip freeze\n+ tee pins.txt\nsix==1.16.0\n"), ["six 1.16.0"]);
}

#[test]
fn a_printed_log_is_output() {
    assert_eq!(packages("$ cat build.txt\nSuccessfully installed six-1.16.0\n"), ["six 1.16.0"]);
}

#[test]
fn silent_chores_are_still_steps_and_hide_nothing_that_follows_them() {
    let chores = "+ mkdir -p out\n+ '[' -f a ']'\n+ cp a out\n";
    let log = |last: &str| format!("+ pip freeze\nsix==1.16.0\n{chores}{last}");
    let shown = crate::support::show(log(
        "+ cp b out\nidna==3.7\n+ pip install clay\nSuccessfully installed clay-1.0\n",
    ));
    assert_eq!(crate::support::facts(&shown, "python-package"), ["clay 1.0", "six 1.16.0"]);
    let red = log("+ cp b out\ncp: cannot stat 'b': No such file or directory\n+ exit 1\n");
    let report = crate::support::diff(&log(""), &red);
    assert!(report["behaviour"]["failure"]["step"].to_string().contains("cp b out"), "{report:#}");
}
