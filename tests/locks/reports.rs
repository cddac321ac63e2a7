//! The formats of `check`, and the advice that ends a failure.

use crate::*;

pub const FORMATS: [&str; 5] = ["text", "json", "markdown", "github", "junit"];

fn moved() -> Scratch {
    pair(pip_log("idna-3.7 six-1.16.0"), pip_log("idna-3.7 six-1.17.0"))
}

#[test]
fn a_failure_ends_with_the_way_back_and_the_way_forward() {
    let scratch = moved();
    scratch.run(["lock", "old", "-o", "docs.lock"]);
    let expected = "\
drift: new has 1 change from docs.lock

Fails the check
  python-package  six  1.16.0 → 1.17.0 (minor)  line 3

To restore the locked environment, pin:
  six==1.16.0

To accept the new environment, run this:
  builddrift lock new -o docs.lock
";
    assert_eq!(scratch.run(["check", "new", "--lock", "docs.lock"]).stdout, expected);
}

#[test]
fn the_accepting_command_makes_the_check_pass() {
    for lock in ["docs.lock", "my locks/requirements.txt"] {
        let scratch = moved();
        scratch.run(["lock", "old", "-o", lock]);
        let check = || scratch.run(["check", "new", "--lock", lock, "--format", "json"]);
        let words = shlex::split(check().json()["accept"].as_str().unwrap()).unwrap();
        assert_eq!(scratch.run(&words[1..]).code, 0);
        assert_eq!(verdict(&check()), "pass");
    }
}

#[test]
fn another_tools_lock_is_updated_by_that_tool() {
    let scratch = moved();
    scratch
        .write("uv.lock", read_fixture("inventories/uv.lock"))
        .write("new", pip_log("six-1.16.0"));
    let json = scratch.run(["check", "new", "--lock", "uv.lock", "--format", "json"]).json();
    assert_eq!(json["accept"], "uv lock -P six==1.16.0");
}

#[test]
fn each_format_names_just_what_moved() {
    for format in FORMATS {
        let run = check(&moved(), &["--format", format]);
        assert_eq!(run.code, 1);
        assert_has(&run.stdout, "six==1.16.0");
        assert_has(&run.stdout, "builddrift lock new");
        assert!(!run.stdout.contains("idna"), "{run:?}");
    }
}

#[test]
fn github_gets_ten_annotations_that_hold_every_change_and_a_summary() {
    let log =
        |version| pip_log(&(1..=12).map(|n| format!("p{n:02}-{version} ")).collect::<String>());
    let scratch = pair(log("1.0"), log("2.0"));
    scratch.write("summary.md", "earlier");
    let arguments = ["check", "new", "--lock", "old", "--format", "github"];
    let run =
        support::finish(scratch.command().args(arguments).env("GITHUB_STEP_SUMMARY", "summary.md"));
    let annotations: Vec<&str> = run
        .stdout
        .lines()
        .filter(|line| line.starts_with("::error title=builddrift drift::"))
        .collect();
    assert_eq!(annotations.len(), 10);
    assert_has(annotations[9], "%0Apython-package p12: 1.0 → 2.0 (major)");
    assert_has(&scratch.read("summary.md"), "earlier\n## builddrift check: drift");
    assert_has(
        &scratch.read("summary.md"),
        "| python-package | p12 | 1.0 → 2.0 (major) | line 3 |",
    );
}

#[test]
fn junit_counts_its_failures() {
    assert_has(
        &check(&moved(), &["--format", "junit"]).stdout,
        r#"<testsuites tests="1" failures="1""#,
    );
    assert_has(
        &check(&moved(), &["--format", "junit", "--allow", "any"]).stdout,
        r#"<testsuites tests="1" failures="0""#,
    );
}

pub const HOSTILE: &str = r#"a\n::error::b ###[error]c ##vso[task]d </td> | ]==] ]]> ``` \"${HOME}\" @HOME@ \\ %0A\n--index-url e"#;

#[test]
fn log_text_stays_text_in_every_format() {
    let facts =
        |value| lock_of(&[("cmake-option", &format!("\"{HOSTILE}\" = \"{value}{HOSTILE}\""))]);
    let scratch = pair(facts(1), facts(2));
    let mut outputs: Vec<_> =
        FORMATS.iter().map(|format| (*format, check(&scratch, &["--format", format]))).collect();
    outputs.extend(
        ["toml", "cmake"].map(|format| (format, scratch.run(["lock", "new", "--format", format]))),
    );
    outputs.push(("diff", scratch.run(["diff", "old", "new", "--format", "markdown"])));
    for (format, Run { stdout, stderr, .. }) in outputs {
        assert_has(&stdout, "index-url e");
        let lines = stdout.lines().chain(stderr.lines()).map(str::trim_start);
        for line in lines.filter(|line| !line.starts_with("::error title=builddrift")) {
            assert!(
                !line.starts_with("::") && !line.starts_with("--index-url"),
                "{format}: {line}"
            );
        }
        assert!(!stdout.contains("##[") && !stdout.contains("##vso["), "{format}: {stdout}");
        match format {
            "github" => assert_has(stdout.lines().next().unwrap(), "%250A%0A--index-url"),
            "junit" => assert!(!stdout.contains("</td>") && !stdout.contains("]]>"), "{stdout}"),
            "markdown" => {
                assert_has(&stdout, r"&lt;/td&gt; \| \]==\]");
                assert_has(&stdout, "\n````text\n");
            }
            "diff" => {
                assert!(!stdout.contains("</td>") && stdout.contains(r"\| \]==\]"), "{stdout}")
            }
            _ => {}
        }
    }
}

#[test]
fn diff_in_markdown_leads_with_the_cause() {
    let log = |name| read_fixture(&format!("pairs/werkzeug-3-url-quote/{name}.log"));
    let markdown =
        pair(log("old"), log("new")).run(["diff", "old", "new", "--format", "markdown"]).stdout;
    let in_order = [
        "- new: `new`, **failed**",
        "```text\nImportError: cannot import name 'url_quote'",
        "### Likely cause\n\n- **werkzeug 2.2.2 → 3.0.0** (old:88 new:79)\n",
        "  - try: `werkzeug==2.2.2`",
        "| click | 8.1.3 → 8.1.7 | patch | old:88 new:79 |",
    ];
    in_order.iter().for_each(|part| assert_has(&markdown, part));
    assert!(in_order.map(|part| markdown.find(part)).is_sorted(), "{markdown}");
}

#[test]
fn only_an_export_is_overwritten_to_accept_a_change() {
    let scratch = pair(pip_log("kiln-1.0"), pip_log("kiln-2.0"));
    scratch.write("mine.txt", "# By hand\nkiln==1.0\n").run(["lock", "old", "-o", "made.txt"]);
    let advice = |lock| scratch.run(["check", "new", "--lock", lock]).stdout;
    assert_has(&advice("made.txt"), "builddrift lock new -o made.txt");
    assert_has(&advice("mine.txt"), "builddrift lock new -o builddrift.lock");
}

#[test]
fn a_slip_in_the_arguments_is_named() {
    let scratch = pair(pip_log("kiln-1.0"), pip_log("kiln-2.0"));
    scratch.run(["lock", "old", "-o", "a.lock"]);
    let swapped = scratch.run(["check", "a.lock", "--lock", "new"]).stdout;
    assert!(swapped.contains("look swapped") && !swapped.contains("To accept"), "{swapped}");
    let misspelt = scratch.run(["check", "new", "--lock", "a.lock", "--only", "klin"]);
    assert_eq!(misspelt.code, 1);
    assert_has(&misspelt.stdout, "--only `klin` matches nothing");
    assert!(!misspelt.stdout.contains("whole log"), "{misspelt:?}");
}

#[test]
fn locking_a_failed_build_warns() {
    let failed = pip_log("kiln-2.0") + "##[error]Process completed with exit code 1.\n";
    let scratch = pair(pip_log("kiln-1.0"), failed);
    assert_has(&scratch.run(["lock", "new"]).stderr, "new is a build that failed");
    assert_eq!(scratch.run(["lock", "old"]).stderr, "");
    assert_has(&scratch.run(["diff", "new", "old"]).stdout, "swap the two builds");
    assert_has(
        &scratch.run(["lock", "old", "--format", "requirements"]).stdout,
        "`python --version`",
    );
}
