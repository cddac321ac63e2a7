//! Version 1 of each format opens whole for ever, and `lockfiles/` stays true to its fixtures.

use std::path::Path;

use serde_json::Value;

use crate::support::show;
use crate::*;

#[test]
fn a_version_1_lock_opens_whole() {
    for lock in [
        "formats/lock-1.toml",
        "formats/lock-1-jobs.toml",
        "formats/lock-1-mixed.toml",
        "formats/lock-1-native.toml",
    ]
    .map(read_fixture)
    {
        assert_eq!(entries(&pair("", &lock).run(["lock", "new"]).stdout), entries(&lock));
    }
}

/// Whether all of `old` is in `new`, which may have more fields.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| holds(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn a_snapshot_with_features_flags_and_origins_opens_whole() {
    let text = read_fixture("formats/show-1-native.json");
    let (saved, shown): (Value, Value) = (serde_json::from_str(&text).unwrap(), show(&text));
    for field in ["facts", "absent", "scopes"] {
        assert!(holds(&shown[field], &saved[field]), "{field}: {:#}", shown[field]);
    }
}

#[test]
fn a_version_1_snapshot_opens_whole() {
    let text = read_fixture("formats/show-1.json");
    let (saved, shown): (Value, Value) = (serde_json::from_str(&text).unwrap(), show(&text));
    for field in [
        "outcome",
        "started",
        "commit",
        "incomplete",
        "facts",
        "absent",
        "downgrades",
        "scopes",
        "roots",
    ] {
        assert!(
            !saved[field].is_null() && holds(&shown[field], &saved[field]),
            "{field}: {:#}",
            shown[field]
        );
    }
    assert_eq!(show(saved.to_string()), shown, "sorted and on one line");
}

#[test]
fn a_version_1_policy_means_what_it_did() {
    let lock = read_fixture("formats/lock-1.toml");
    let moves = [
        ("1.9.4", "1.9.5"),
        ("1.16.0", "1.16.1"),
        ("1.18.0", "2.0.0"),
        ("1.5.7", "1.6.0"),
        ("SUFFIX = \"\"", ""),
        ("24.04", "26.04"),
        ("dfsg-1", "dfsg-2"),
        ("CXX =", "C ="),
    ];
    let scratch =
        pair("", moves.iter().fold(lock.clone(), |text, (old, new)| text.replace(old, new)));
    scratch
        .write("lock-1.toml", lock)
        .write("builddrift.toml", read_fixture("formats/policy-1.toml"));
    assert_eq!(
        verdict(&scratch.run(["check", "new", "--format", "json"])),
        "drift !doxygen !os ?CXX ?theme"
    );
}

/// `REFRESH_LOCKFILES=1 cargo test --test locks lockfiles` writes them again.
#[test]
fn lockfiles_are_what_their_fixtures_export() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("lockfiles");
    let table = std::fs::read_to_string(folder.join("README.md")).unwrap();
    let rows: Vec<Vec<&str>> = table
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|row| row.split('`').collect())
        .collect();
    assert!(folder.read_dir().unwrap().count() <= rows.len() + 1, "a lockfile has no row");
    for row in rows {
        let (name, log) = (row[1], row[3]);
        let scratch = pair("", std::fs::read(folder.join("..").join(log)).unwrap());
        assert_eq!(scratch.run(["lock", "new", "-o", name]).code, 0, "{name}");
        if std::env::var_os("REFRESH_LOCKFILES").is_some() {
            std::fs::copy(scratch.path(name), folder.join(name)).unwrap();
        }
        let kept = std::fs::read_to_string(folder.join(name)).unwrap();
        assert_eq!(kept, scratch.read(name), "{name} is stale; see lockfiles/README.md");
    }
}
