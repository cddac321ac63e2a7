//! `diff --index-url`.

use serde_json::{Value, json};

use crate::index::MockIndex;
use crate::support::{Run, Scratch};
use crate::{assert_says, names};

const FILES: &str = "
    clay-1.0.tar.gz 2024-02-10
    clay-1.0-cp314-cp314-win_amd64.whl 2026-01-01
    glaze-1.0.tar.gz 2023-01-01
    glaze-1.1.tar.gz 2023-06-01
    kiln-1.0.tar.gz 2023-05-05
    kiln-2.0.tar.gz 2024-03-05 it cracks pots";

/// Read the Docs' log of a build on that day.
fn log(day: &str, packages: &str) -> String {
    format!(
        "Read the Docs build information\nBuild id: 1\nProject: pottery\nVersion: latest\n\
         Commit: 1a2b3c4d\nDate: {day}T08:00:00.123456Z\nState: finished\nSuccess: True\n\n\
         [rtd-command-info] start-time: {day}T08:00:00.123456Z, end-time: {day}T08:00:09.5Z, duration: 9, exit-code: 0\n\
         python -m pip install -r requirements.txt\nSuccessfully installed {packages}\n"
    )
}

fn diff(old: &str, new: &str, url: &str, format: &str) -> Run {
    let scratch = Scratch::new();
    scratch.write("old.txt", old).write("new.txt", new);
    let run = scratch.run(["diff", "old.txt", "new.txt", "--index-url", url, "--format", format]);
    assert_eq!(run.code, 0, "{run:?}");
    run
}

fn of_builds(url: &str, format: &str) -> Run {
    let old = log("2024-03-01", "clay-1.0 glaze-1.0 kiln-1.0");
    diff(&old, &log("2024-03-08", "clay-1.0 glaze-1.1 kiln-2.0"), url, format)
}

fn of_locks(url: &str) -> Run {
    diff("clay==1.0\nkiln==1.0\n", "clay==1.0\nkiln==2.0\n", url, "json")
}

#[test]
fn changes_are_dated_and_those_between_the_builds_are_marked() {
    let index = MockIndex::of_files(FILES);
    let releases = &of_builds(&index.url(), "json").json()["releases"];
    assert_eq!(names(&releases["packages"]), ["glaze", "kiln"]);
    let [glaze, kiln] = [0, 1].map(|at| &releases["packages"][at]);
    assert_eq!([&glaze["between_builds"], &kiln["between_builds"]], [false, true]);
    let yanked = json!({
        "version": "2.0", "released": "2024-03-05T10:00:00.25Z",
        "yanked": true, "yanked_reason": "it cracks pots",
    });
    assert_eq!((&kiln["new"], &kiln["old"]["yanked"]), (&yanked, &json!(false)));
    assert_eq!(releases["exclude_newer"], "2024-03-01T08:00:00Z");

    let text = of_builds(&index.url(), "text").stdout;
    assert_says(
        &text,
        "→ 2.0 (2024-03-05)  released between the builds; 2.0 is yanked: it cracks pots",
    );
    assert_says(&text, "--exclude-newer 2024-03-01T08:00:00Z");
    assert_says(&text, "does not rule out the new version of glaze.");
    assert_says(&of_builds(&index.url(), "markdown").stdout, "released between the builds");
}

#[test]
fn without_a_build_time_the_newest_old_package_sets_the_date() {
    let releases = &of_locks(&MockIndex::of_files(FILES).url()).json()["releases"];
    assert_eq!(releases["exclude_newer"], "2024-02-10T10:00:01Z");
    assert_eq!(releases["packages"][0]["between_builds"], Value::Null);
}

#[test]
fn an_html_index_tells_what_is_yanked() {
    let page = r#"<a href="/f/a">kiln-1.0.zip</a><a href="/f/b" data-yanked="">kiln-2.0.zip</a>"#;
    let run = of_locks(&MockIndex::new(|_| (200, "text/html", page.to_owned())).url());
    let releases = &run.json()["releases"];
    assert_eq!(releases["packages"][0]["new"]["yanked"], true);
    assert_eq!(releases["exclude_newer"], Value::Null);
    assert_says(&run.stderr, "gives no upload time for kiln");
}

#[test]
fn a_failing_index_is_a_warning_and_its_password_is_never_shown() {
    for (status, kind, expected) in [
        (401, "text/plain", "401"),
        (403, "text/plain", "403"),
        (404, "text/plain", "does not list a version of kiln"),
        (200, "application/json", "not the simple API's JSON"),
        (200, "image/png", "neither JSON nor HTML"),
    ] {
        let index = MockIndex::new(move |_| (status, kind, "{".to_owned()));
        let run = of_locks(&index.url().replace("//", "//potter:hunter2@"));
        assert_eq!(names(&run.json()["changes"]), ["kiln"]);
        assert_says(&run.stderr, expected);
        assert!(!format!("{run:?}").contains("hunter2"), "{run:?}");
        assert_eq!(index.requests.lock().unwrap()[0].1, "Basic cG90dGVyOmh1bnRlcjI=");
    }
}

#[test]
fn a_package_from_elsewhere_is_not_looked_up() {
    let index = MockIndex::of_files(FILES);
    let private = "secret @ git+https://git.example/secret@1a2b\n";
    diff(&format!("kiln==1.0\n{private}"), "kiln==2.0\n", &index.url(), "json");
    assert_eq!(*index.requests.lock().unwrap(), [("/simple/kiln/".to_owned(), String::new())]);
}
