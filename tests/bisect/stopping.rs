//! Time limits and Ctrl-C.

use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::workshop::Workshop;
use crate::{assert_says, names};

#[test]
fn a_hang_is_a_failure_under_timeout() {
    let workshop = Workshop::new("kiln==1.0", "kiln==2.0");
    let report = workshop.json(&["--timeout", "2s"], "has kiln 1.0 || sleep 600");
    assert_eq!(names(&report["cause"]), ["kiln"]);
}

#[test]
fn ctrl_c_stops_the_child_cleans_up_and_says_what_is_known() {
    let workshop = Workshop::of_thirty();
    // The fourth run hangs in a child of its own, which holds the pipe `alive` open.
    let script = "echo >> runs
        if [ $(wc -l < runs) = 4 ]; then mkfifo alive; sleep 600 > alive & wait; fi
        has clay1 1.0";
    let mut command = workshop.command(&[], script);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !workshop.0.path("alive").exists() {
        assert!(child.try_wait().unwrap().is_none(), "bisect ended by itself");
        std::thread::sleep(Duration::from_millis(10));
    }
    let alive = std::fs::File::open(workshop.0.path("alive")).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    let report = String::from_utf8(output.stdout).unwrap();
    assert_says(&report, "interrupted after 3 trials");
    assert_says(&report, "the command passes with these 15 of 30 changes reverted");
    assert!(workshop.is_tidy());
    let (sender, ended) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(std::io::read_to_string(alive)));
    assert!(ended.recv_timeout(Duration::from_secs(60)).is_ok(), "the grandchild is still there");
}

#[test]
fn ctrl_c_in_any_trial_leaves_the_projects_files_as_they_were() {
    let index = crate::index::MockIndex::of_files(
        "kiln-1.0-py3-none-any.whl 2021-01-01\nkiln-1.5-py3-none-any.whl 2021-06-01\nkiln-2.0-py3-none-any.whl 2022-01-01",
    );
    let workshop = Workshop::new("kiln==1.0", "kiln==2.0");
    workshop.0.write("requirements.txt", "kiln\n").write("out.txt", "mine");
    let options = ["--fix", "--project", ".", "--compare", "out.txt", "--index-url", &index.url()];
    for last_run in 1.. {
        let script = format!(
            "mkdir -p pots.egg-info; if has kiln '2.*'; then echo hot; else echo warm; fi > out.txt
            echo >> runs; if [ $(wc -l < runs) = {last_run} ]; then kill -INT $PPID; sleep 600; fi"
        );
        workshop.0.write("runs", "");
        let run = workshop.text(&options, &script);
        assert_eq!(workshop.0.read("out.txt"), "mine");
        assert!(workshop.is_tidy() && !workshop.0.path("pots.egg-info").exists());
        if workshop.0.read("runs").len() < last_run {
            assert_says(&workshop.0.read("requirements.txt"), "kiln<2");
            break;
        }
        assert_eq!((run.code, &*workshop.0.read("requirements.txt")), (2, "kiln\n"));
    }
}
