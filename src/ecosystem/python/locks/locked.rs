//! What the locks of installers share.

use crate::ecosystem::python::{PYTHON_PACKAGE, python_name};
use crate::lockfile::{add_alternative, sole_section};
use crate::model::{Coverage, Fact, PackageSource, Requirement, Requirer, Section, Value};

/// A package as an installer's lock lists it.
pub struct Locked {
    pub name: String,
    pub version: Option<String>,
    pub source: PackageSource,
    pub dependencies: Vec<String>,
}

/// The section of an installer's lock.
pub fn locked_section(packages: Vec<Locked>, coverage: Coverage) -> Section {
    let mut section = sole_section(PYTHON_PACKAGE, coverage);
    let demand = |by| Requirement { by, specifier: String::new(), at: None };
    for Locked { name, version, source, .. } in &packages {
        let mut fact = Fact::new(version.clone().map_or(Value::Present, Value::Is), None);
        fact.package.set_source(source.clone());
        fact.package.required_by.push(demand(Requirer::Lockfile));
        add_alternative(&mut section, name, fact);
    }
    for Locked { name, dependencies, .. } in &packages {
        for dependency in dependencies {
            if let Some(fact) = section.facts.get_mut(&python_name(dependency)) {
                fact.package.required_by.push(demand(Requirer::Package(python_name(name))));
            }
        }
    }
    section
}

/// A folder that a lock names, relative to the project.
pub fn source_in(folder: &str) -> PackageSource {
    if matches!(folder, "" | "." | "./") { PackageSource::Project } else { PackageSource::Local }
}

/// A commit of a repository, as a requirement spells it.
pub fn vcs_url(system: &str, repository: &str, commit: &str, folder: Option<&str>) -> String {
    let folder = folder.map(|folder| format!("#subdirectory={folder}")).unwrap_or_default();
    format!("{system}+{repository}@{commit}{folder}")
}
