//! `history` over saved logs.

use serde_json::{Value, json};

use crate::logs::{assert_refused, install, piped, rtd};
use crate::support::{self, Scratch, fixture};

/// Builds `1.log` and on, each as `+` or `-` for its outcome, its commit, and its packages.
struct Series {
    scratch: Scratch,
    names: Vec<String>,
}

impl Series {
    fn of(builds: &[impl AsRef<str>]) -> Self {
        let scratch = Scratch::new();
        let names = (1..).zip(builds).map(|(id, build)| {
            let (start, packages) = build.as_ref().split_once(' ').unwrap();
            let log = rtd(id, "latest", &start[1..].repeat(40), packages, start.starts_with('+'));
            scratch.write(&format!("{id}.log"), log);
            format!("{id}.log")
        });
        Series { names: names.collect(), scratch }
    }

    fn output(&self, format: &str) -> crate::support::Run {
        let names = self.names.iter().map(String::as_str);
        self.scratch.run(["history", "--format", format].into_iter().chain(names))
    }

    fn json(&self) -> Value {
        self.output("json").json()
    }

    fn suspects(&self) -> Vec<String> {
        pairs(&self.json()["suspects"], "confidence")
    }
}

fn pairs(list: &Value, key: &str) -> Vec<String> {
    let pair = |item: &Value| {
        format!("{} {}", item["name"].as_str().unwrap(), item[key].as_str().unwrap())
    };
    list.as_array().unwrap().iter().map(pair).collect()
}

const ONE_BREAKING_RELEASE: [&str; 5] = [
    "+a inkpot-1.0 quill-1.0 wax-1.0",
    "+a inkpot-1.1 quill-1.0 wax-1.0",
    "-a inkpot-1.1 quill-2.0 wax-1.0",
    "-a inkpot-1.1 quill-2.0 wax-1.0",
    "-a inkpot-1.1 quill-2.0.1 wax-1.1",
];

#[test]
fn the_change_in_every_red_build_and_no_green_one_is_likely() {
    let series = Series::of(&ONE_BREAKING_RELEASE);
    let history = series.json();
    assert_eq!(series.suspects(), ["quill likely"]);
    assert_eq!(
        pairs(&history["timeline"], "standing"),
        ["inkpot cleared", "quill suspect", "wax inconclusive"]
    );
    assert_eq!(history["compared"], json!({ "old": 1, "new": 2, "conclusion": "likely-cause" }));
    let span = json!({ "first": 2, "last": 3, "state": "present", "value": "2.0", "line": 17 });
    assert_eq!(history["timeline"][1]["spans"][1], span);
}

#[test]
fn a_recorded_series_names_its_one_breaking_release_first() {
    let truth = std::fs::read_to_string(fixture("series/truth.json")).unwrap();
    let truth: Value = serde_json::from_str(&truth).unwrap();
    let builds = truth["builds"].as_array().unwrap();
    let logs = builds.iter().map(|build| build["log"].as_str().unwrap());
    let mut command = support::command();
    command.current_dir(fixture("series")).args(["history", "--format", "json"]).args(logs);
    let history = support::finish(&mut command).json();

    let first = &history["suspects"][0];
    assert_eq!(json!([[first["kind"], first["name"]]]), truth["cause"]);
    assert_eq!(
        (&first["confidence"], &first["remedy"]),
        (&json!("likely"), &json!("marshmallow==3.26.1"))
    );
    let first_failed = history["breakage"]["first_failed"].as_u64().unwrap() as usize;
    assert_eq!(history["builds"][first_failed]["name"], truth["first_failure"]);
    let rows = history["timeline"].as_array().unwrap();
    assert_eq!(rows.len(), 23);
    for row in rows {
        for span in row["spans"].as_array().unwrap() {
            for build in span["first"].as_u64().unwrap()..=span["last"].as_u64().unwrap() {
                let installed = &builds[build as usize]["python-package"];
                assert_eq!(span["value"], installed[row["name"].as_str().unwrap()], "{row}");
            }
        }
    }
}

#[test]
fn a_failure_of_the_projects_own_making_has_no_likely_cause_however_often_it_repeats() {
    let pairs = std::fs::read_dir(fixture("pairs")).unwrap().map(|entry| entry.unwrap().path());
    let is_control = |pair: &std::path::PathBuf| {
        pair.file_name().unwrap().to_string_lossy().starts_with("control-")
    };
    let controls: Vec<_> = pairs.filter(is_control).collect();
    assert!(controls.len() >= 8);
    for pair in controls {
        let mut command = support::command();
        command.current_dir(&pair).args(["history", "--format", "json"]);
        let history =
            support::finish(command.args(["old.log", "old.log", "new.log", "new.log"])).json();
        assert_ne!(history["suspects"][0]["confidence"], "likely", "{pair:?}");
    }
}

#[test]
fn where_no_log_states_a_pass_silence_counts_as_one_and_the_report_says_so() {
    let mut command = support::command();
    command.current_dir(fixture("pairs/pillow-10-antialias"));
    let text = support::finish(command.args(["history", "old.log", "old.log", "new.log"])).stdout;
    assert!(
        text.starts_with("3 builds: 1 failed, 2 with no stated outcome\nNo log states a pass"),
        "{text}"
    );
    assert!(text.contains("try: pillow==9"), "{text}");
}

#[test]
fn the_text_leads_with_the_answer() {
    insta::assert_snapshot!(Series::of(&ONE_BREAKING_RELEASE).output("text").stdout);
}

#[test]
fn a_later_green_build_clears_a_change_that_came_with_the_failure() {
    let builds = ["+a inkpot-1.0 quill-1.0", "-a inkpot-2.0 quill-2.0", "+a inkpot-2.0 quill-1.0"];
    assert_eq!(Series::of(&builds[..2]).suspects(), ["inkpot possible", "quill possible"]);
    assert_eq!(Series::of(&builds).suspects(), ["quill likely"]);
}

#[test]
fn what_changes_all_the_time_ranks_below_what_held_still() {
    let builds = [
        "+a daily-1 quill-1.0",
        "+a daily-2 quill-1.0",
        "-a daily-3 quill-1.1",
        "-a daily-4 quill-1.1",
    ];
    assert_eq!(Series::of(&builds).suspects(), ["quill possible", "daily possible"]);
    assert_eq!(
        Series::of(&["+a daily-1", "+a daily-2", "-a daily-3"]).suspects(),
        ["daily possible"]
    );
}

#[test]
fn a_change_that_came_with_a_new_commit_is_only_possible() {
    assert_eq!(
        Series::of(&["+a quill-1.0", "+a quill-1.0", "-b quill-1.1"]).suspects(),
        ["quill possible"]
    );
}

#[test]
fn the_same_environment_red_and_green_is_flaky_or_the_source() {
    let series = Series::of(&[
        "+a quill-1.0",
        "-a quill-1.0",
        "+b quill-1.1",
        "-c quill-1.1",
        "-d quill-1.2",
    ]);
    let same = json!([
        { "failed": 1, "passed": 0, "points_to": "flaky", "gap": null },
        { "failed": 3, "passed": 2, "points_to": "source", "gap": null },
    ]);
    assert_eq!(series.json()["same_environment"], same);
    assert_eq!(series.suspects(), [""; 0], "the build was failing before quill 1.2");
    assert!(
        series
            .output("text")
            .stdout
            .contains("2.log failed and 1.log passed, at the same commit: flaky")
    );
}

#[test]
fn a_quiet_install_is_not_called_flaky() {
    let series = Series::of(&["+a quill-1.0", "-a quill-1.0"]);
    for name in &series.names {
        let log = series.scratch.read(name);
        series.scratch.write(name, log.replace("python make_pages.py", "pip install -q wax"));
    }
    let text = series.output("text").stdout;
    assert!(text.contains("an installer ran quietly") && !text.contains("flaky"), "{text}");
}

#[test]
fn a_requirements_file_stands_for_the_main_environment() {
    let mut series = Series::of(&["+a quill-1.0"]);
    series.scratch.write("requirements.txt", "quill==2.0\n");
    series.names.push("requirements.txt".to_owned());
    assert_eq!(pairs(&series.json()["timeline"], "standing"), ["quill untested"]);
}

#[test]
fn an_earlier_flaky_failure_does_not_clear_the_cause() {
    let series = Series::of(&[
        "+a quill-1.0",
        "-a quill-1.0",
        "+a quill-1.0",
        "-a quill-2.0",
        "-a quill-2.0",
    ]);
    assert_eq!(series.suspects(), ["quill likely"]);
}

#[test]
fn a_build_that_stopped_before_installing_removed_nothing_and_is_like_no_other() {
    let series = Series::of(&["+a quill-1.0", "+a quill-1.0", "-a none-0", "-a quill-2.0"]);
    let whole = series.scratch.read("3.log");
    series.scratch.write("3.log", whole.split("[rtd-command-info]").next().unwrap());
    let history = series.json();
    assert_eq!(history["timeline"][0]["spans"][1]["state"], "unknown");
    assert_eq!(history["same_environment"], json!([]));
    assert_eq!(series.suspects(), ["quill likely"]);
}

#[test]
fn a_removed_package_can_be_the_suspect() {
    let series = Series::of(&["+a quill-1.0 wax-1.0", "+a quill-1.0 wax-1.0", "-a quill-1.0"]);
    assert_eq!(series.suspects(), ["wax likely"]);
    assert_eq!(series.json()["timeline"][0]["spans"][1]["state"], "absent");
}

#[test]
fn without_both_outcomes_nothing_is_accused() {
    for builds in [["+a quill-1.0", "+a quill-2.0"], ["-a quill-1.0", "-a quill-2.0"]] {
        assert_eq!(Series::of(&builds).suspects(), [""; 0]);
    }
}

#[test]
fn builds_are_ordered_by_date_only_if_all_have_one() {
    let mut series = Series::of(&["+a quill-1.0", "-a quill-2.0"]);
    series.names.reverse();
    assert_eq!(pairs(&series.json()["builds"], "outcome"), ["1.log success", "2.log failure"]);
    series.scratch.write("undated.log", install("quill-3.0"));
    series.names.push("undated.log".to_owned());
    let given = ["2.log failure", "1.log success", "undated.log unknown"];
    assert_eq!(pairs(&series.json()["builds"], "outcome"), given);
}

#[test]
fn a_long_series_may_have_its_first_red_build_on_a_pipe() {
    let builds: Vec<_> =
        (0..30).map(|day| if day < 20 { "+a quill-1.0" } else { "-a quill-2.0" }).collect();
    let series = Series::of(&builds);
    let names = series.names.iter().map(|name| if name == "21.log" { "-" } else { name });
    let args: Vec<&str> = ["history"].into_iter().chain(names).collect();
    let text = piped(&series.scratch, &args, series.scratch.read("21.log").as_bytes()).stdout;
    assert!(text.contains("Likely cause") && text.contains("20.log:17 stdin:17"), "{text}");
    assert!(text.contains("… 18 more the same"), "{text}");
}

#[test]
fn mistakes_are_named() {
    let series = Series::of(&["+a quill-1.0", "-a quill-2.0"]);
    let run = |args: &[&str]| series.scratch.run([&["history", "1.log"], args].concat());
    assert_refused(&run(&[]), &["1.log is one build"]);
    assert_refused(&run(&["--last", "5"]), &["give a build's link"]);
    assert_refused(&run(&["2.log", "3.log"]), &["3.log", "no such file"]);
    assert_refused(&run(&["2.log", "--scope", "py27"]), &["--scope"]);
}

#[test]
fn what_a_step_that_was_never_reached_installs_is_unknown_as_in_diff() {
    let scratch = Scratch::new();
    let first = install("quill-1.0") + "$ make pages\n";
    let then =
        |name| format!("{first}$ env/bin/pip install {name}\nSuccessfully installed {name}-1\n");
    scratch.write("whole.log", then("wax"));
    scratch.write("dropped.log", then("ink"));
    scratch.write("stopped.log", format!("{first}make: *** [pages] Error 1\n"));
    let states = |logs: &[&str]| {
        let history = scratch.run([&["history", "--format", "json"], logs].concat()).json();
        let rows = history["timeline"].as_array().unwrap().iter();
        let spans = rows.filter(|row| row["name"] == "wax").flat_map(|row| row["spans"].as_array());
        spans.flatten().map(|span| span["state"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(states(&["whole.log", "stopped.log"]), [""; 0]);
    assert_eq!(states(&["stopped.log", "stopped.log", "whole.log"]), [""; 0]);
    assert_eq!(
        states(&["whole.log", "stopped.log", "dropped.log"]),
        ["present", "unknown", "absent"]
    );
}
