//! Python and conda installs, and the environments that they reach.

#[path = "../support/mod.rs"]
mod support;

mod conda;
mod doubt;
mod environments;
mod listings;
mod managers;
mod pip;
mod reports;

use serde_json::Value;

fn packages(log: &str) -> Vec<String> {
    support::facts(&support::show(log), "python-package")
}

fn downgrades(log: &str) -> Vec<String> {
    let shown = support::show(log);
    let text = |downgrade: &Value, field: &str| downgrade[field].as_str().unwrap().to_owned();
    let all = shown["downgrades"].as_array().unwrap().iter();
    all.map(|one| format!("{} {} {}", text(one, "name"), text(one, "from"), text(one, "to")))
        .collect()
}

/// The main Python environment's gap, or else its coverage.
fn coverage(log: &str) -> String {
    let shown = support::show(log);
    let mut scopes = shown["scopes"].as_array().unwrap().iter();
    let main =
        scopes.find(|scope| scope["kind"] == "python-package" && scope["role"] == "main").unwrap();
    main["gap"].as_str().or(main["coverage"].as_str()).unwrap().to_owned()
}

fn field(log: &str, name: &str, field: &str) -> Value {
    let shown = support::show(log);
    shown["facts"].as_array().unwrap().iter().find(|fact| fact["name"] == name).unwrap()[field]
        .clone()
}

/// What pip prints when it installs these `name-version`s into an empty environment.
fn pip_installs(list: &str) -> String {
    let names: Vec<&str> = list.split(' ').map(|word| word.rsplit_once('-').unwrap().0).collect();
    let collecting: String = names.iter().map(|name| format!("Collecting {name}\n")).collect();
    format!(
        "{collecting}Installing collected packages: {}\nSuccessfully installed {list}\n",
        names.join(", ")
    )
}
