//! Writes an `environment.yml`: conda's packages, then pip's under `pip:`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::ecosystem::conda::kind::is_range;
use crate::ecosystem::conda::{CONDA_PACKAGE, channel};
use crate::ecosystem::python::locks::comments::begin;
use crate::ecosystem::python::locks::pin::{self, Pin};
use crate::ecosystem::python::{PYTHON_PACKAGE, version_in};
use crate::lockfile::{Export, Target, export::quoted};
use crate::model::{Fact, Scope, Section, Snapshot};
use crate::text::pattern;

pub const TARGET: Target = Target {
    name: "conda",
    help: "environment.yml for micromamba, mamba and conda",
    needs: "conda or Python package that can be pinned",
    holds: |kind| [CONDA_PACKAGE, PYTHON_PACKAGE].contains(&kind),
    is_named: |name| name.ends_with(".yml") || name.ends_with(".yaml"),
    write: |request| Ok(write(request.build)),
};

fn write(snapshot: &Snapshot) -> Export {
    let conda = snapshot.main(CONDA_PACKAGE);
    let pip = conda
        .and_then(|conda| snapshot.section(PYTHON_PACKAGE, &conda.scope))
        .or_else(|| snapshot.main(PYTHON_PACKAGE));
    let sections: Vec<&Section> = conda.into_iter().chain(pip).collect();
    let usage = if pip.is_some_and(|pip| pin::defy_resolving(snapshot, pip)) {
        "Create with `PIP_NO_DEPS=1 micromamba create -f FILE`, since pip may not resolve these pins."
    } else {
        "Create with `micromamba create -f FILE`."
    };
    let mut export = begin(usage, snapshot, &sections);
    export.line(&format!("name: {}", environment_name(conda)));
    let channels = conda.map(channels).unwrap_or_default();
    if !channels.is_empty() {
        export.line("channels:");
        channels.iter().for_each(|channel| export.line(&format!("  - {}", scalar(channel))));
    }
    export.line("dependencies:");
    for (name, fact) in conda.into_iter().flat_map(Section::present) {
        match spec(name, fact) {
            Ok(spec) => export.entry(&format!("  - {}", scalar(&spec))),
            Err(why) => export.leave_out(&format!("conda's {name}"), why),
        }
    }
    let from_conda = |name: &str| conda?.facts.get(name).filter(|fact| fact.is_present());
    let by_pip = pip.into_iter().flat_map(Section::present).filter(|(name, fact)| {
        let twin = from_conda(name).or_else(|| from_conda(&name.replace('-', "_")));
        fact.package.channel.is_none() && twin.is_none_or(|twin| twin.value != fact.value)
    });
    let mut requirements = Vec::new();
    for (name, fact) in by_pip {
        match Pin::of(name, fact).requirement(name) {
            Ok(requirement) => requirements.push(requirement),
            Err(why) => export.leave_out(&pin::described(name, fact), why),
        }
    }
    if !requirements.is_empty() {
        if from_conda("python").is_none() {
            let version = version_in(snapshot).filter(|version| is_word(version));
            export.line(
                &version.map_or("  - python".to_owned(), |version| format!("  - python={version}")),
            );
        }
        export.line(if from_conda("pip").is_none() { "  - pip\n  - pip:" } else { "  - pip:" });
        requirements.iter().for_each(|line| export.entry(&format!("      - {}", scalar(line))));
    }
    export
}

pub fn spec(name: &str, fact: &Fact) -> Result<String, &'static str> {
    let version = fact.value.text().ok_or("the input shows no single version")?;
    if is_word(name) && is_range(version) {
        return Ok(format!("{name}{version}"));
    }
    if !is_word(name) || !is_word(version.trim_end_matches(".*")) {
        return Err("not a valid name and version");
    }
    // Without a build, one `=` would also match longer versions.
    Ok(match fact.package.build.as_deref().filter(|build| is_word(build)) {
        Some(build) => format!("{name}={version}={build}"),
        None => format!("{name}=={version}"),
    })
}

/// The least used channel comes first: it was added to override the general one.
pub fn channels(conda: &Section) -> Vec<String> {
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    let named = conda.present().filter_map(|(_, it)| channel::name(it.package.channel.as_ref()?));
    let is_usable =
        |name: &String| pattern!(r"^(?:https?://)?[A-Za-z0-9][A-Za-z0-9_.:/-]*$").is_match(name);
    for name in named.filter(is_usable) {
        *uses.entry(channel::address(&name)).or_default() += 1;
    }
    let mut channels: Vec<String> = uses.keys().cloned().collect();
    channels.sort_by_key(|name| (Reverse(name != channel::DEFAULTS), uses[name]));
    channels
}

/// Never `base`, which would change the user's own installation.
fn environment_name(conda: Option<&Section>) -> String {
    let named = conda.filter(|conda| conda.scope != Scope::default());
    let name = named.and_then(|conda| conda.scope.leaf().rsplit(['/', '\\', ' ', ':']).next());
    let is_usable = |name: &&str| is_word(name) && !["base", "root"].contains(name);
    quoted(name.filter(is_usable).unwrap_or("locked"))
}

pub fn is_word(text: &str) -> bool {
    pattern!("^[A-Za-z0-9_][A-Za-z0-9_.+!-]*$").is_match(text)
}

fn scalar(text: &str) -> String {
    let is_plain = pattern!("^[A-Za-z0-9_][A-Za-z0-9_.=+!/-]*$").is_match(text);
    if is_plain { text.to_owned() } else { quoted(text) }
}
