//! Every recorded case agrees with the labels in its `truth.json`, which `fixtures/README.md` describes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::support::{fixture, run};

type Facts = BTreeMap<String, Value>;

fn cases(with_file: &str) -> Vec<(PathBuf, Value)> {
    let folders = |path: PathBuf| {
        std::fs::read_dir(path)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_dir())
    };
    let cases = folders(fixture("")).flat_map(folders).filter(|case| case.join(with_file).exists());
    let labelled = cases.filter_map(|case| {
        let truth = std::fs::read(case.join("truth.json")).ok()?;
        Some((case, serde_json::from_slice(&truth).unwrap()))
    });
    labelled.collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn facts_of(value: &Value) -> Facts {
    value.as_object().cloned().unwrap_or_else(Map::new).into_iter().collect()
}

/// The facts of a kind by scope, without those that the labels leave open.
fn scopes(shown: &Value, truth: &Value, kind: &str) -> BTreeMap<Option<String>, Facts> {
    let mut scopes: BTreeMap<_, Facts> = BTreeMap::new();
    for fact in list(&shown["facts"]).iter().filter(|fact| fact["kind"] == kind) {
        let name = fact["name"].as_str().unwrap();
        if truth["optional"][kind].get(name).is_none() {
            let scope = scopes.entry(fact["scope"].as_str().map(str::to_owned)).or_default();
            scope.insert(name.to_owned(), fact["value"].clone());
        }
    }
    scopes
}

fn faults(kind: &str, wanted: &Facts, found: &Facts, truth: &Value) -> Vec<String> {
    let missed = wanted.iter().filter(|(name, value)| found.get(*name) != Some(value));
    let is_complete = list(&truth["complete"]).contains(&json!(kind));
    let is_false = |name: &String| {
        !wanted.contains_key(name)
            && (is_complete || list(&truth["absent"][kind]).contains(&json!(name)))
    };
    let missed = missed
        .map(|(name, value)| format!("{kind} {name} should be {value}, not {:?}", found.get(name)));
    missed
        .chain(
            found
                .keys()
                .filter(|name| is_false(name))
                .map(|name| format!("{kind} {name} is false")),
        )
        .collect()
}

fn log_faults(case: &Path, truth: &Value) -> Vec<String> {
    let shown = run([Path::new("show"), &case.join("build.log"), "--format=json".as_ref()]).json();
    let mut all = Vec::new();
    let named = [&truth["facts"], &truth["absent"]]
        .into_iter()
        .flat_map(|by_kind| facts_of(by_kind).into_keys());
    for kind in
        named.chain(list(&truth["complete"]).iter().map(|kind| kind.as_str().unwrap().to_owned()))
    {
        let (scopes, wanted) = (scopes(&shown, truth, &kind), facts_of(&truth["facts"][&kind]));
        let mut main = scopes.get(&None).cloned().unwrap_or_default();
        if list(&truth["any_scope"]).contains(&json!(kind)) {
            main.extend(
                scopes
                    .values()
                    .flatten()
                    .filter(|(name, value)| wanted.get(*name) == Some(value))
                    .map(|(name, value)| (name.clone(), value.clone())),
            );
        }
        if kind != "python-package" || truth.get("environments").is_none() {
            all.extend(faults(&kind, &wanted, &main, truth));
        }
    }
    for wanted in list(&truth["environments"]).iter().map(facts_of) {
        let peers = scopes(&shown, truth, "python-package");
        let closest = peers
            .values()
            .map(|peer| faults("python-package", &wanted, peer, truth))
            .min_by_key(Vec::len);
        all.extend(closest.unwrap_or_else(|| vec!["no Python environment".to_owned()]));
    }
    let downgrades: Vec<Value> = list(&shown["downgrades"])
        .iter()
        .map(|one| json!([one["name"], one["from"], one["to"]]))
        .collect();
    if let Some(wanted) = truth.get("downgrades").map(list)
        && (wanted.len() != downgrades.len() || wanted.iter().any(|one| !downgrades.contains(one)))
    {
        all.push(format!("the downgrades are {downgrades:?}"));
    }
    all.extend(
        truth
            .get("outcome")
            .filter(|outcome| **outcome != shown["outcome"])
            .map(|outcome| format!("the outcome should be {outcome}")),
    );
    all
}

fn pair_faults(case: &Path, truth: &Value) -> Vec<String> {
    let report = run([
        Path::new("diff"),
        &case.join("old.log"),
        &case.join("new.log"),
        "--format=json".as_ref(),
    ])
    .json();
    let row = |change: &Value| {
        let side = |side: &str, absent_when: &str| match &change[side] {
            Value::Null if change["change"] != absent_when => json!("present"),
            value => value.clone(),
        };
        json!([change["kind"], change["name"], side("old", "added"), side("new", "removed")])
    };
    let known = || list(&report["changes"]).iter().filter(|change| change["change"] != "unknown");
    let wanted = list(&truth["changes"]);
    let missed = wanted
        .iter()
        .filter(|wanted| known().all(|change| row(change) != **wanted))
        .map(|row| format!("missed {row}"));
    let judged = known().filter(|change| {
        change["scope"].is_null() && list(&truth["complete"]).contains(&change["kind"])
    });
    missed
        .chain(
            judged.map(row).filter(|row| !wanted.contains(row)).map(|row| format!("false {row}")),
        )
        .collect()
}

fn assert_no_fault(cases: Vec<(PathBuf, Value)>, faults: fn(&Path, &Value) -> Vec<String>) {
    assert!(cases.len() >= 30, "only {} cases were found", cases.len());
    let faulty = cases.iter().flat_map(|(case, truth)| {
        faults(case, truth).into_iter().map(move |fault| format!("{}: {fault}", case.display()))
    });
    assert_eq!(faulty.collect::<Vec<_>>(), Vec::<String>::new());
}

#[test]
fn each_log_gives_its_labelled_facts() {
    assert_no_fault(cases("build.log"), log_faults);
}

#[test]
fn each_pair_gives_its_labelled_changes() {
    assert_no_fault(cases("new.log"), pair_faults);
}
