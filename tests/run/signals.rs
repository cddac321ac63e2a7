//! A signal reaches the command, and a run that was stopped is neither green nor red.

use std::os::unix::process::{CommandExt, ExitStatusExt};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::*;

const WAIT: &str = "touch ready; while :; do sleep 0.02; done";

#[test]
fn the_command_gets_the_signal_cleans_up_and_chooses_the_status() {
    for (signal, name, code) in
        [(Signal::TERM, "TERM", 9), (Signal::INT, "INT", 0), (Signal::HUP, "HUP", 1)]
    {
        let project = Project::new();
        let script = format!("trap 'sleep 0.1; echo caught {name}; exit {code}' {name}; {WAIT}");
        let child = project
            .start(project.command(&[], &script).stdout(Stdio::piped()).stderr(Stdio::piped()));
        kill_process(Pid::from_child(&child), signal).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("caught {name}\n"));
        assert_eq!((output.status.code(), output.stderr), (Some(code), vec![]));
        assert!(project.logs().is_empty());
    }
}

#[test]
fn a_command_that_dies_of_the_signal_takes_us_with_it() {
    let project = Project::new();
    let mut child = project.start(&mut project.command(&[], WAIT));
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert!(project.logs().is_empty());
}

#[test]
fn another_signal_is_passed_on_and_the_run_still_counts() {
    let project = Project::new();
    let mut command = project.command(&[], &format!("trap 'exit 0' USR1; {WAIT}"));
    let mut child = project.start(command.stderr(Stdio::null()));
    kill_process(Pid::from_child(&child), Signal::USR1).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(project.log_names(), ["0001-green.log"]);
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let run = Project::new().shell("trap '' HUP; run sh -c 'kill -HUP $$ $PPID; echo alive'");
    assert_eq!((run.code, &*run.stdout), (0, "alive\n"));
}

#[test]
fn a_kill_at_any_moment_leaves_the_last_green_run_whole() {
    let project = Project::new();
    let script = format!("seq 20000; {GREEN}");
    let (mut kills, mut delay) = (0, Duration::ZERO);
    project.run(&[], &script);
    // Later and later, until a run is over before its kill.
    loop {
        let mut command = project.command(&[], &script);
        let mut child =
            command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(delay);
        _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        let is_over = child.wait().unwrap().success();
        assert!(!project.logs().is_empty());
        for log in project.logs() {
            assert!(
                std::fs::read_to_string(&log).unwrap().ends_with(": end\n"),
                "{log:?} after {delay:?}"
            );
        }
        if is_over {
            break;
        }
        (kills, delay) = (kills + 1, delay.mul_f64(1.15) + Duration::from_millis(1));
    }
    assert!(kills > 0);
    assert_eq!(project.report(RED)["suspects"][0]["name"], "kiln");
}

/// The moment that timing alone would rarely hit: the new log is half written.
#[test]
fn a_draft_that_a_kill_left_is_not_read_and_is_cleared_away_in_time() {
    let project = Project::new();
    project.run(&[], GREEN);
    let draft = project.logs()[0].with_file_name(".draft-a1b2c3");
    std::fs::write(&draft, "=== builddrift run: format 1\nSuccessfully installed kiln-2").unwrap();
    assert_eq!(project.report(RED)["suspects"][0]["name"], "kiln");
    assert!(draft.exists());
    std::fs::File::open(&draft).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    project.run(&[], GREEN);
    assert!(!draft.exists());
}
