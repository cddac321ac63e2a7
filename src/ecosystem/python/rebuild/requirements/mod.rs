//! The project's requirements: which lists a build reads, what a fresh install of them asks for,
//! and where a constraint belongs.

mod install;
mod list;
mod place;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pep508_rs::{ExtraName, MarkerEnvironment, MarkerTree};

use super::environment::Declared;
use super::packages::Want;
use crate::bisect::{Bound, Constraint, Placement};
use crate::ecosystem::python::{SEED_PACKAGES, index, python_name};
use crate::lockfile::yaml::ENVIRONMENT_FILES;
use crate::model::Snapshot;
use crate::text::pattern;
use install::{Install, extras_of_project};
use list::{List, Role, constrained, name_of};

const MOST_LISTS: usize = 64;

pub struct Requirements {
    folder: PathBuf,
    project: Option<String>,
    /// `None` where the build does not show its installs, and the usual files stand in.
    install: Option<Install>,
    markers: Option<MarkerEnvironment>,
}

/// The lists that a build reads.
#[derive(Default)]
struct Lists {
    all: Vec<List>,
    has_project: bool,
    extras: Vec<String>,
}

/// The lines of a requirements file and of a constraints file.
pub struct Request {
    pub requirements: Vec<String>,
    pub constraints: Vec<String>,
    /// Worded to follow "a fresh install of".
    pub of: String,
}

impl Requirements {
    pub fn of(build: &Snapshot, python: &str, folder: &Path, project: Option<String>) -> Self {
        let markers = index::markers(build, python.parse().ok().as_ref());
        Requirements {
            folder: folder.to_owned(),
            project,
            install: Install::of(build, folder),
            markers,
        }
    }

    /// What the project's own build asks for.
    pub fn of_build(&self) -> Vec<String> {
        let lists =
            self.lists(&Placement::default()).all.into_iter().filter(|it| it.role == Role::Build);
        lists
            .flat_map(|list| list.entries)
            .map(|it| it.text)
            .filter(|it| name_of(it).is_some())
            .collect()
    }

    fn lists(&self, placement: &Placement) -> Lists {
        let usual = Install {
            files: vec![self.folder.join("requirements.txt")],
            constraint_files: vec![self.folder.join("constraints.txt")],
            has_project: true,
            ..Install::default()
        };
        let install = self.install.as_ref().unwrap_or(&usual);
        let mut lists = Lists {
            all: Vec::new(),
            has_project: install.has_project,
            extras: install.extras.clone(),
        };
        install
            .constraint_files
            .iter()
            .for_each(|it| lists.add_file(it, Role::Constraints, placement));
        install.files.iter().for_each(|it| lists.add_file(it, Role::Requirements, placement));
        if self.install.is_none() {
            let yaml =
                ENVIRONMENT_FILES.iter().find_map(|name| placement.open(&self.folder.join(name)));
            lists.all.extend(yaml.and_then(List::of_yaml));
            let others = ["*requirements*.txt", "requirements/*.txt", "doc*/requirements*.txt"];
            let folder = glob::Pattern::escape(&self.folder.join("").to_string_lossy());
            let found = others.iter().flat_map(|it| glob::glob(&format!("{folder}{it}"))).flatten();
            found.flatten().for_each(|path| lists.add_file(&path, Role::Unread, placement));
        }
        self.add_pyproject(&mut lists, install, placement);
        lists.all.iter_mut().for_each(|list| list.entries.retain(|it| self.applies(&it.text)));
        lists
    }

    /// A bound on an entry for another platform or Python would bind nothing in this build.
    fn applies(&self, entry: &str) -> bool {
        let marker = entry.split_once(';').map(|(_, marker)| marker);
        let marker = marker.and_then(|it| it.parse::<MarkerTree>().ok());
        marker.is_none_or(|it| it.evaluate_optional_environment(self.markers.as_ref(), &[]))
    }

    fn add_pyproject(&self, lists: &mut Lists, install: &Install, placement: &Placement) {
        let Some(file) = placement.open(&self.folder.join("pyproject.toml")) else { return };
        let table: toml::Table = file.text.parse().unwrap_or_default();
        let keys = |value: Option<&toml::Value>| {
            Vec::from_iter(
                value.and_then(|it| it.as_table()).into_iter().flat_map(|it| it.keys().cloned()),
            )
        };
        let extras = keys(table.get("project").and_then(|it| it.get("optional-dependencies")));
        let extra = |name: &str, role| {
            List::of_toml(&file, &["project", "optional-dependencies", name], role)
        };
        // An extra may ask for the project's other extras.
        for _ in 0..extras.len() {
            let asked = lists
                .extras
                .iter()
                .filter_map(|name| extra(name, Role::Optional))
                .flat_map(|list| list.entries);
            let own = asked.filter(|it| name_of(&it.text) == self.project);
            let further = own.filter_map(|it| {
                extras_of_project(&format!(".{}", &it.text[it.text.find('[')?..]))
            });
            let further: BTreeSet<String> =
                further.flatten().filter(|it| !lists.extras.contains(it)).collect();
            lists.extras.extend(further);
        }
        let role = |asked: &[String], name: &str| match asked
            .iter()
            .any(|it| python_name(it) == python_name(name))
        {
            true => Some(Role::Optional),
            false => self.install.is_none().then_some(Role::Unread),
        };
        lists.all.extend(
            List::of_toml(&file, &["project", "dependencies"], Role::Runtime)
                .filter(|_| lists.has_project),
        );
        for name in &extras {
            lists.all.extend(role(&lists.extras, name).and_then(|role| extra(name, role)));
        }
        for name in keys(table.get("dependency-groups")) {
            let role = role(&install.groups, &name);
            lists.all.extend(
                role.and_then(|role| List::of_toml(&file, &["dependency-groups", &name], role)),
            );
        }
        lists.all.extend(List::of_toml(&file, &["build-system", "requires"], Role::Build));
    }

    /// What a fresh install asks for once the constraints are written in. `own` is the installed
    /// project's metadata, and `new` the failing environment with what its packages declare.
    pub fn request(
        &self,
        constraints: &[&Constraint],
        own: &Declared,
        new: (&[(&str, &Want)], &Declared),
    ) -> Request {
        let lists = self.lists(&Placement::default());
        let mut request =
            Request { requirements: Vec::new(), constraints: Vec::new(), of: String::new() };
        let mut sources = Vec::new();
        for list in lists.all.iter().filter(|it| it.role < Role::Unread) {
            let lines = if list.role == Role::Constraints {
                &mut request.constraints
            } else {
                &mut request.requirements
            };
            let entries = list.entries.iter().map(|it| it.text.clone());
            lines.extend(
                entries.filter(|it| included(it).is_none() && extras_of_project(it).is_none()),
            );
            sources.push(list.file.path.display().to_string());
        }
        let is_static = lists.all.iter().any(|it| it.role == Role::Runtime);
        if lists.has_project && !is_static && !own.is_empty() {
            let extras: Vec<ExtraName> = lists.extras.iter().flat_map(|it| it.parse()).collect();
            let asked =
                own.values().flatten().filter(|it| it.marker.evaluate_extras(&extras)).cloned();
            request.requirements.extend(asked.map(|it| {
                pep508_rs::Requirement { marker: it.marker.simplify_extras(&extras), ..it }
                    .to_string()
            }));
            sources.push("the project".to_owned());
        }
        let named = self.install.iter().flat_map(|it| &it.named);
        request.requirements.extend(named.clone().cloned());
        sources.extend(named.take(1).map(|_| "the packages that the build names".to_owned()));
        let is_project =
            |name: &String| own.contains_key(name) || Some(name) == self.project.as_ref();
        request.requirements.retain(|it| !name_of(it).is_some_and(|name| is_project(&name)));
        if self.install.is_none() || (lists.has_project && !is_static && own.is_empty()) {
            let roots = roots(&request.requirements, new, !request.requirements.is_empty());
            sources.extend(roots.first().map(|_| "the build's top-level packages".to_owned()));
            request.requirements.extend(roots);
        }
        for line in request.requirements.iter_mut().chain(&mut request.constraints) {
            *line = constraints.iter().find_map(|it| constrained(line, it)).unwrap_or(line.clone());
        }
        for constraint in constraints {
            let lines = if constraint.bound == Bound::Any {
                &mut request.requirements
            } else {
                &mut request.constraints
            };
            lines.push(constraint.to_string());
        }
        sources.dedup();
        let last = sources.pop().unwrap_or("the project".to_owned());
        request.of =
            if sources.is_empty() { last } else { format!("{} and {last}", sources.join(", ")) };
        request
    }
}

impl Lists {
    fn add_file(&mut self, path: &Path, role: Role, placement: &Placement) {
        let is_new = self.all.len() < MOST_LISTS && self.all.iter().all(|it| it.file.path != path);
        let Some(file) = placement.open(path).filter(|_| is_new) else { return };
        let list = List::of_lines(file, role);
        let lines: Vec<String> = list.entries.iter().map(|it| it.text.clone()).collect();
        self.all.push(list);
        for line in lines.iter().filter(|_| role != Role::Unread) {
            if let Some((holds_constraints, name)) = included(line) {
                let role = if holds_constraints { Role::Constraints } else { role };
                self.add_file(&path.with_file_name(name), role, placement);
            } else if let Some(extras) = extras_of_project(line) {
                self.has_project = true;
                self.extras.extend(extras);
            }
        }
    }
}

/// Whether it names constraints, and the file that `-r` or `-c` names.
fn included(line: &str) -> Option<(bool, &str)> {
    let [option, name] =
        pattern!("^(-r|-c|--requirement|--constraint)[= ]*(.+)$").captures(line)?.extract().1;
    Some((option.trim_start_matches('-').starts_with('c'), name))
}

/// The names of these packages and of all that they need.
pub fn reached(names: impl IntoIterator<Item = String>, declared: &Declared) -> BTreeSet<String> {
    let (mut pending, mut reached) = (Vec::from_iter(names), BTreeSet::new());
    while let Some(name) = pending.pop() {
        let needed =
            declared.get(&name).into_iter().flatten().filter(|it| it.marker.evaluate_extras(&[]));
        if reached.insert(name) {
            pending.extend(needed.map(|it| it.name.to_string()));
        }
    }
    reached
}

/// The packages that nothing known asks for. Beside known requirements they stay as they were,
/// since a file that was not found may pin them.
fn roots(
    known: &[String],
    (packages, declared): (&[(&str, &Want)], &Declared),
    is_pinned: bool,
) -> Vec<String> {
    let asked = reached(known.iter().filter_map(|it| name_of(it)), declared);
    let needers = declared.iter().filter(|(name, _)| packages.iter().any(|(it, _)| it == name));
    let needed = needers.flat_map(|(_, it)| it).filter(|it| it.marker.evaluate_extras(&[]));
    let needed: BTreeSet<String> = needed.map(|it| it.name.to_string()).collect();
    let roots =
        packages.iter().filter(|(name, _)| !asked.contains(*name) && !needed.contains(*name));
    let line = |(name, want): &(&str, &Want)| match want {
        Want::Pinned(pin) if is_pinned || SEED_PACKAGES.contains(name) => Some(pin.to_string()),
        Want::Pinned(_) => Some(name.to_string()),
        Want::Absent | Want::Seed => None,
    };
    roots.filter_map(line).collect()
}
