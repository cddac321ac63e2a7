//! Which crate an error is traced to, and when none is.

use crate::support::diff;
use crate::*;

const REGISTRY: &str = "/home/ci/.cargo/registry/src/index.crates.io-1949cf8c6b5b557f";

/// The suspects, as `name confidence`, when everything moves and the build prints `error`.
/// One that is no crate has its kind first.
fn suspects(error: &str) -> Vec<String> {
    let log = |minor: u8, ending: &str| {
        let crates =
            ["dice-cup", "log", "sha-1", "time"].map(|name| format!("{name} v0.{minor}.0"));
        format!(
            "$ gcc --version\ngcc (GCC) 1{minor}.1.0\n\
             $ pip install jinja2 time\nSuccessfully installed jinja2-{minor}.0 time-{minor}.0\n\
             $ cargo build\n{}   Compiling dice v0.3.0 (/home/ci/dice)\n{ending}",
            status("Compiling", &crates.each_ref().map(String::as_str))
        )
    };
    let error = error.replace('@', REGISTRY) + "\n\nerror: could not compile `dice` (lib)\n";
    let report = diff(&log(1, FINISHED), &log(2, &error));
    let suspects = report["suspects"].as_array().unwrap().iter();
    let line =
        |it: &Value| ["kind", "name", "confidence"].map(|key| it[key].as_str().unwrap()).join(" ");
    suspects.map(|it| line(it).replace("cargo-package ", "")).collect()
}

fn at(path: &str, message: &str, source: &str) -> String {
    format!("{message}\n --> {path}:3:5\n  |\n3 |     {source}\n  |     ^^^")
}

fn own(message: &str, source: &str) -> String {
    at("src/lib.rs", message, source)
}

#[test]
fn a_path_names_its_crate() {
    for (message, name) in [
        ("error[E0432]: unresolved import `dice_cup::shake`", "dice-cup"),
        ("error[E0432]: unresolved imports `log::a`, `log::b`", "log"),
        ("error[E0425]: cannot find function `now` in crate `time`", "time"),
        ("error[E0433]: failed to resolve: could not find `Shaker` in `dice_cup`", "dice-cup"),
    ] {
        assert_eq!(
            suspects(&own(message, "dice_cup::Shaker::new();"))[0],
            format!("{name} likely"),
            "{message}"
        );
    }
}

#[test]
fn an_error_in_a_crates_source_is_that_crates() {
    for error in [
        at("@/sha-1-0.2.0/src/lib.rs", "error[E0282]: type annotations needed", "let it = x;"),
        at(
            r"C:\ci\.cargo\registry\src\index.crates.io-19\sha-1-0.2.0\src\lib.rs",
            "error: expected item",
            "?",
        ),
        "error: package `sha-1 v0.2.0` cannot be built because it requires rustc 1.99".to_owned(),
    ] {
        assert_eq!(suspects(&error)[0], "sha-1 likely", "{error}");
    }
}

#[test]
fn an_error_that_names_no_crate_has_no_likely_cause() {
    for error in [
        own("error[E0308]: mismatched types", "log::info!(\"{}\", 1 + \"a\");"),
        own("error[E0425]: cannot find value `time` in this scope", "time + 1"),
        own("error[E0609]: no field `log` on type `Roll`", "roll.log"),
        own("error[E0432]: unresolved import `crate::time::Clock`", "use crate::time::Clock;"),
        own("error[E0432]: unresolved import `std::time::Clock`", "use std::time::Clock;"),
        own("error[E0425]: cannot find function `now` in module `time`", "time::now()"),
        own("error[E0433]: failed to resolve: could not find `a` in `time`", "crate::time::a::b()"),
        own("error[E0599]: no method named `rol` found for struct `Die`", "die.rol(time::now())"),
        at("src/time/log.rs", "error: expected `;`, found `}`", "let a = 1"),
        at("@/sha-1-0.1.7/src/lib.rs", "error[E0282]: type annotations needed", "let it = x;"),
    ] {
        let suspects = suspects(&error);
        assert!(
            suspects.iter().all(|it| it.split_once(' ').unwrap().1 == "possible"),
            "{error}\n{suspects:?}"
        );
    }
}

#[test]
fn indirect_evidence_ranks_a_crate_first_and_no_more() {
    let declared = own("error[E0061]: this function takes 2 arguments", "sum(1)")
        + "\nnote: function defined here\n --> @/sha-1-0.2.0/src/lib.rs:9:8";
    for error in [
        "error: failed to run custom build command for `sha-1 v0.2.0`".to_owned(),
        "thread 'main' panicked at @/sha-1-0.2.0/build.rs:3:5:\nno luck".to_owned(),
        own("error[E0599]: no method named `a` found for struct `sha_1::Sum`", "sum.a()"),
        declared,
    ] {
        assert_eq!(suspects(&error)[0], "sha-1 possible", "{error}");
    }
}

#[test]
fn a_compatible_release_or_a_new_compiler_leaves_doubt() {
    let missing = own("error[E0432]: unresolved import `log::inof`", "use log::inof;");
    let inside = at(
        &format!("{REGISTRY}/log-0.4.2/src/lib.rs"),
        "error[E0282]: type annotations needed",
        "x",
    );
    let rustc = |version| format!("$ rustc -V\nrustc {version} (051478957 2024-07-21)\n");
    for (error, compiler) in [(missing, "1.79.0"), (inside, "1.80.0")] {
        let ending = error + "\n\nerror: could not compile `dice` (lib)\n";
        let new = rustc(compiler) + &build(&["log v0.4.2"]).replace(FINISHED, &ending);
        let report = diff(&(rustc("1.79.0") + &build(&["log v0.4.1"])), &new);
        assert_eq!(words(&report["suspects"], ["name", "confidence"])[0], "log possible", "{new}");
    }
}

#[test]
fn only_the_crate_itself_deprecates_its_items() {
    let deprecated = own("error: use of deprecated function `log::shout`", "shout()");
    assert_eq!(suspects(&deprecated), ["log likely"]);
    let own_item = own("error: use of deprecated function `shout`: use `log::tell`", "shout()");
    assert_eq!(suspects(&own_item)[0], "log possible");
}

#[test]
fn other_packages_are_ruled_out_by_rustcs_errors_alone() {
    let compare = |error: &str| {
        let log = |version| {
            format!("$ pip install jinja2\nSuccessfully installed jinja2-{version}\n")
                + &build(&["log v0.4.2"])
        };
        let ending = format!("{error}\n\nerror: could not compile `dice` (lib)\n");
        diff(&log("2.0"), &log("3.0").replace(FINISHED, &ending))
    };
    let report = compare(&own("error[E0308]: mismatched types", "1"));
    assert_eq!(words(&report["suspects"], ["name", "confidence"]), NONE);
    let summary = report["behaviour"]["summary"]["text"].as_str().unwrap();
    assert!(summary.starts_with("No change that the logs show bears on this error"), "{summary}");
    let report = compare("thread 'main' panicked at build.rs:3:5:\nthe generator failed");
    assert_eq!(words(&report["suspects"], ["name", "confidence"]), ["jinja2 possible"]);
}
