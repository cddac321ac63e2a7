//! `builddrift.toml`.

use crate::*;

fn under(policy: &str) -> Scratch {
    let scratch = pair(pip_log("six-1.16.0 theme-1.18.0"), pip_log("six-1.16.1 theme-1.20.0"));
    scratch.write("builddrift.toml", policy);
    scratch
}

#[test]
fn the_last_matching_rule_wins() {
    let all = "[[rule]]\nmatch = 'python-package/*'\nallow = 'patch'\n";
    for (last, expected) in [
        ("allow = '>=1.18,<2'", "pass"),
        ("allow = '<1.20'", "drift !theme"),
        ("allow = '<1.20'\nlevel = 'warn'", "pass ?theme"),
        ("level = 'ignore'", "pass"),
    ] {
        let theme = format!("[[rule]]\nmatch = 'theme'\n{last}\n");
        assert_eq!(judged(&under(&format!("{all}{theme}")), &[]), expected, "{last}");
        assert_eq!(judged(&under(&format!("{theme}{all}")), &[]), "drift !theme", "{last}");
    }
}

#[test]
fn a_rule_shows_its_reason_and_outranks_the_allow_flag() {
    let scratch = under("[[rule]]\nmatch = 'six'\nallow = 'none'\nreason = 'it is vendored too'");
    assert_eq!(judged(&scratch, &["--allow", "any"]), "drift !six");
    assert_has(&check(&scratch, &[]).stdout, "it is vendored too");
}

#[test]
fn the_lock_is_found_from_the_policy_file() {
    let scratch = under("");
    scratch.write("ci/policy.toml", "lock = '../old'");
    let run = scratch.run(["check", "new", "--policy", "ci/policy.toml", "--format", "json"]);
    assert_eq!(verdict(&run), "drift !six !theme");
}

#[test]
fn a_team_names_its_own_key_tools() {
    let tools = |version| {
        lock_of(&[(
            "tool",
            &format!("cmake = '{version}'\ngit = '{version}'\nninja = '{version}'"),
        )])
    };
    let scratch = pair(tools(1), tools(2));
    assert_eq!(
        judged(scratch.write("builddrift.toml", "key-tools = ['Git']"), &[]),
        "drift !cmake !git ?ninja"
    );
    let report = scratch.run(["diff", "old", "new"]).stdout;
    assert!(report.find("  git ").unwrap() < report.find("\nTools").unwrap(), "{report}");
}

#[test]
fn findings_are_judged_with_no_lock_at_all() {
    let scratch = pair("", read_fixture("python/odd-specs/build.log"));
    let with = |policy: &str| {
        verdict(&scratch.write("builddrift.toml", policy).run(["check", "new", "--format", "json"]))
    };
    assert_eq!(with("[findings]\ndowngrade = 'deny'"), "drift !acme-3d-io");
    assert_eq!(with("[findings]\ndowngrade = 'warn'"), "pass ?acme-3d-io");
    assert_eq!(
        with(
            "[findings]\ndowngrade = 'deny'\n[[rule]]\nmatch = 'downgrade/acme-*'\nlevel = 'ignore'"
        ),
        "pass"
    );
    assert_eq!(
        with("[findings]\nconflict = 'deny'\n[[rule]]\nmatch = '*'\nlevel = 'deny'"),
        "pass"
    );
    scratch.write("new", lock_of(&[("tool", "git = '2.40'")]));
    assert_eq!(with("[findings]\nunpinned = 'deny'"), "unverified !(all)");
}

#[test]
fn forbidding_downgrades_forbids_one_from_the_newest_too() {
    let scratch = pair("", read_fixture("rocm-docs/old.log"));
    let fails = |policy: &str| {
        let run =
            scratch.write("builddrift.toml", policy).run(["check", "new", "--only", "sphinx"]);
        run.stdout.contains("newest-then-downgraded")
    };
    assert!(fails("findings.downgrade = 'deny'"));
    assert!(!fails("findings = { downgrade = 'deny', newest-then-downgraded = 'ignore' }"));
}

#[test]
fn a_rule_that_matches_nothing_gets_a_warning() {
    let run =
        check(&under("[[rule]]\nmatch = 'six'\n[[rule]]\nmatch = 'thmee'\nallow = 'any'"), &[]);
    assert_eq!(run.stderr, "warning: the rule `thmee` matches nothing in the lock or the build\n");
}

#[test]
fn a_mistake_is_reported_with_its_line_and_column() {
    for (policy, message) in [
        ("[[rule]]\nmatch = 'six'\nallow = 'pach'", "line 3, column 9: expected `none`, `patch`"),
        ("[[rule]]\nmatch = 'six'\nlevel = 'error'", "line 3, column 9: unknown variant `error`"),
        ("\n[[rule]]\nmatch = '[a'", "line 3, column 9: `[a` is no glob"),
        ("\n[[rule]]\nallow = 'any'", "line 2, column 1: missing field `match`"),
        ("\n[[rules]]", "line 2, column 3: unknown field `rules`"),
        ("[findings]\nunpined = 'deny'", "line 2, column 1: unknown variant `unpined`"),
        ("lock = old", "line 1, column 8"),
        ("version = 2\nnovel = true", "it has policy format version 2"),
    ] {
        assert_refused(&check(&under(policy), &[]), &format!("builddrift.toml: {message}"));
    }
}
