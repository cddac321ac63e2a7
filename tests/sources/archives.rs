//! Pipes, compression, archives and folders.

use serde_json::Value;

use crate::logs::{assert_refused, gzip, install, piped, tar, zip};
use crate::mock::{Mock, Reply, run_online};
use crate::support::{Scratch, facts, fixture};

fn show(scratch: &Scratch, args: &[&str]) -> Value {
    scratch.run([&["show", "--format", "json"], args].concat()).json()
}

/// The same files as a zip, a compressed tar and a folder.
fn bundles(files: &[(&str, String)]) -> (Scratch, [&'static str; 3]) {
    let scratch = Scratch::new();
    scratch.write("logs.zip", zip(files)).write("logs.tar.gz", gzip(tar(files)));
    for (name, content) in files {
        scratch.write(&format!("folder/{name}"), content);
    }
    (scratch, ["logs.zip", "logs.tar.gz", "folder"])
}

/// Each fact of a kind as `value file:line`.
fn located(shown: &Value, kind: &str) -> Vec<String> {
    let of_kind = shown["facts"].as_array().unwrap().iter().filter(|fact| fact["kind"] == kind);
    let text = |fact: &Value, key: &str| fact[key].as_str().unwrap().to_owned();
    let mut facts: Vec<String> = of_kind
        .map(|fact| format!("{} {}:{}", text(fact, "value"), text(fact, "file"), fact["line"]))
        .collect();
    facts.sort();
    facts
}

fn forget_files(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(forget_files),
        Value::Object(fields) => {
            fields.remove("file");
            fields.values_mut().for_each(forget_files);
        }
        _ => {}
    }
}

#[test]
fn a_log_gives_the_same_facts_however_it_comes() {
    let log = std::fs::read(fixture("python/sphinx/build.log")).unwrap();
    let (start, end) = log.split_at(log.len() / 2);
    let scratch = Scratch::new();
    let essence = |mut shown: Value| {
        forget_files(&mut shown);
        (shown["facts"].take(), shown["outcome"].take())
    };
    let expected = essence(show(scratch.write("build.log", &log), &["build.log"]));
    assert!(expected.0.as_array().unwrap().len() > 10);
    let one = [("out/build.log", &log)];
    let mock = Mock::start();
    for packed in [
        log.clone(),
        gzip(&log),
        [gzip(start), gzip(end)].concat(),
        zip(&one),
        tar(&one),
        gzip(tar(&one)),
        zip(&[("logs.tar.gz", gzip(tar(&[("build.log.gz", gzip(&log))])))]),
    ] {
        assert_eq!(essence(show(scratch.write("packed", &packed), &["packed"])), expected);
        assert_eq!(
            essence(piped(&scratch, &["show", "-", "--format", "json"], &packed).json()),
            expected
        );
        mock.on("/", Reply::ok(&packed));
        let linked = run_online(&scratch, &["show", &mock.url, "--format", "json"], &[]);
        assert_eq!(essence(linked.json()), expected);
    }
    assert_eq!(essence(show(scratch.write("folder/build.log", &log), &["folder"])), expected);
}

fn github_run() -> Vec<(&'static str, String)> {
    vec![
        ("1_docs.txt", format!("starting\n{}", install("quill-1.0"))),
        ("-2147483648_docs.txt", install("quill-0.1")),
        ("docs/2_Install.txt", install("quill-0.2")),
        ("docs/system.txt", "Waiting for a runner\n".to_owned()),
        ("call  test/10_Upgrade.txt", install("quill-3.0")),
        ("call  test/2_Install.txt", install("quill-2.0")),
    ]
}

#[test]
fn a_github_run_is_read_once_with_jobs_as_scopes() {
    let (scratch, forms) = bundles(&github_run());
    for form in forms {
        let shown = show(&scratch, &[form]);
        assert_eq!(
            located(&shown, "python-package"),
            ["1.0 1_docs.txt:4", "3.0 call  test/10_Upgrade.txt:3"]
        );
        assert_eq!(shown["downgrades"], serde_json::json!([]));
    }
}

#[test]
fn job_picks_one_by_its_name_on_github() {
    let (scratch, forms) = bundles(&github_run());
    for form in forms {
        assert_eq!(
            facts(&show(&scratch, &[form, "--job", "call / test"]), "python-package"),
            ["quill 3.0"]
        );
        assert_refused(
            &scratch.run(["show", form, "--job", "lint"]),
            &["no job named `lint`", "`docs`"],
        );
    }
}

#[test]
fn a_picked_job_has_the_lock_of_its_own_log() {
    let (scratch, _) = bundles(&github_run());
    let picked = scratch.run(["lock", "logs.zip", "--job", "docs"]);
    assert!(picked.stdout.contains("quill"), "{picked:?}");
    assert_eq!(picked.stdout, scratch.run(["lock", "folder/1_docs.txt"]).stdout);
}

fn the_rock(target: &str, phase: &str, output: &str, code: u8) -> String {
    format!(
        "BEGIN\t1770000000.5\nEXEC\t/home/ci/build/{target}\tcmake {phase}\n0.1\t{output}\nEND\t1770000001.5\t1.0\t{code}\n"
    )
}

#[test]
fn each_of_the_rocks_subprojects_is_a_scope_and_any_failure_is_the_builds() {
    let compiler = |version| format!("-- The CXX compiler identification is Clang {version}");
    let (scratch, forms) = bundles(&[
        (
            "logs/amber_build.log",
            the_rock("amber", "--build .", "ninja: build stopped: subcommand failed.", 1),
        ),
        ("logs/amber_configure.log", the_rock("amber", "-S . -B b", &compiler("21.0.0"), 0)),
        (
            "logs/zinc_blas_configure.log",
            the_rock("zinc_blas", "-S . -B b", &compiler("22.0.0"), 0),
        ),
        (
            "logs/zinc_blas_dev_install.log",
            the_rock("zinc_blas", "--install .", "-- Installing: a", 0),
        ),
        ("logs/index.html", compiler("1.0.0")),
    ]);
    for form in forms {
        let shown = show(&scratch, &[form]);
        assert_eq!((facts(&shown, "compiler").len(), &shown["outcome"]), (2, &"failure".into()));
        for (scope, version) in [("amber", "CXX Clang 21.0.0"), ("zinc_blas", "CXX Clang 22.0.0")] {
            assert_eq!(facts(&show(&scratch, &[form, "--scope", scope]), "compiler"), [version]);
        }
    }
}

#[test]
fn unrelated_logs_are_jobs_and_other_files_are_passed_over() {
    let (scratch, forms) = bundles(&[
        ("py311.log", install("quill-2.0")),
        ("py312.log", install("quill-1.0")),
        ("empty.log", String::new()),
        ("core.out", "\0".repeat(99)),
        ("README.md", install("quill-0.1")),
        (".git/old.log", install("quill-0.2")),
    ]);
    for form in forms {
        assert_eq!(
            located(&show(&scratch, &[form]), "python-package"),
            ["1.0 py312.log:3", "2.0 py311.log:3"]
        );
        assert_eq!(
            facts(&show(&scratch, &[form, "--job", "py311"]), "python-package"),
            ["quill 2.0"]
        );
    }
}

#[test]
fn a_failed_job_fails_the_folder_wherever_it_sorts() {
    let read = |name| {
        std::fs::read_to_string(fixture(&format!("pairs/werkzeug-3-url-quote/{name}"))).unwrap()
    };
    let (scratch, _) = bundles(&[("a.log", read("new.log")), ("b.log", read("old.log"))]);
    assert_eq!(show(&scratch, &["folder/b.log"])["outcome"], "success");
    assert_eq!(show(&scratch, &["folder"])["outcome"], "failure");
}

#[cfg(unix)]
#[test]
fn a_folder_that_links_to_itself_is_read_once() {
    let (scratch, _) = bundles(&[("build.log", install("quill-1.0"))]);
    std::os::unix::fs::symlink(".", scratch.path("folder/again")).unwrap();
    assert_eq!(facts(&show(&scratch, &["folder"]), "python-package"), ["quill 1.0"]);
}
