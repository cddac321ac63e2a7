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
