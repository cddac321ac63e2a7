//! A fault of ours gives one warning, and the command's status.

use crate::*;

#[track_caller]
fn assert_warns_once(run: &Run, code: i32, expected: &str) {
    let warnings: Vec<_> =
        run.stderr.lines().filter(|line| line.starts_with("warning: ")).collect();
    assert_eq!((run.code, warnings.len()), (code, 1), "{run:?}");
    assert_says(warnings[0], expected);
    assert!(code != 0 || run.stderr.lines().count() == 1, "{run:?}");
}

#[test]
fn with_no_room_to_write_a_red_run_is_still_explained() {
    let project = Project::new();
    project.run(&[], GREEN);
    for (script, code) in [(GREEN, 0), (RED, 3)] {
        project.0.write("build.sh", script);
        let run = project.shell("ulimit -f 0; run --report why.md sh build.sh");
        assert_warns_once(&run, code, "cannot keep this run in .builddrift");
        assert_eq!(run.stderr.contains("kiln 1.0 → 2.0"), code != 0);
    }
    assert_eq!(project.logs()[0].parent().unwrap().read_dir().unwrap().count(), 1);
}

#[test]
fn a_file_in_the_place_of_the_state_or_the_report_is_left_alone() {
    let project = Project::new();
    project.0.write("taken", "mine");
    assert_warns_once(
        &project.run(&["--state", "taken"], GREEN),
        0,
        "cannot keep this run in taken",
    );
    assert_warns_once(
        &project.run(&["--report", "taken/why.md"], RED),
        3,
        "cannot write taken/why.md",
    );
    assert_eq!(project.0.read("taken"), "mine");
}

#[test]
fn a_damaged_green_run_gives_way_to_the_one_before() {
    let damages: [fn(Vec<u8>) -> Vec<u8>; 3] = [
        |log| log[..log.len() / 2].to_vec(),
        |_| Vec::new(),
        |log| log.iter().map(|byte| !byte).collect(),
    ];
    for damage in damages {
        let project = Project::new();
        project.run(&[], GREEN);
        project.run(&[], GREEN);
        let latest = &project.logs()[1];
        std::fs::write(latest, damage(std::fs::read(latest).unwrap())).unwrap();
        let run = project.run(&[], RED);
        assert_warns_once(&run, 3, "0002-green.log is damaged");
        assert_says(&run.stderr, "0001-green.log: passed");
        assert_warns_once(&project.run(&[], GREEN), 0, "is damaged");
        assert_says(&project.run(&[], GREEN).stderr, "green, with no change");
    }
}

#[test]
fn a_pipe_in_the_state_is_not_opened() {
    let project = Project::new();
    let run = project.shell(
        "mkdir -p .builddrift/runs-1/job; cd .builddrift/runs-1; mkfifo .gitignore job/0001-green.log; cd ../..
        run --name job true",
    );
    assert_eq!((run.code, &*run.stderr), (0, "builddrift: green, and remembered in .builddrift\n"));
}

#[test]
fn with_too_few_files_to_watch_it_the_command_runs_by_itself() {
    let run = Project::new().shell("ulimit -n 6; run sh -c 'echo built; exit 5'");
    assert_warns_once(&run, 5, "it runs by itself");
    assert_eq!(run.stdout, "built\n");
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_told_of() {
    assert_warns_once(&Project::new().shell("run echo lost > /dev/full"), 0, "cannot pass on all");
}

#[test]
fn a_report_of_no_known_format_is_refused_before_the_build() {
    let run = Project::new().run(&["--report", "why.pdf"], "echo built");
    assert_eq!((run.code, &*run.stdout), (2, ""));
    assert_says(&run.stderr, ".md, .json, .html or .txt");
}
