//! Says which package a module or a file belongs to.

use std::collections::{BTreeSet, HashMap};

use super::knowledge::python::{IMPORT_NAMES, REMOVED_MODULES, STANDARD_MODULES};
use super::knowledge::{keys_listing, lists, words_under};
use crate::ecosystem::conda::CONDA_PACKAGE;
use crate::ecosystem::python::{PYTHON_PACKAGE, python_name};
use crate::model::{Fact, Frame, PackageSource, Snapshot};
use crate::text::pattern;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Owner {
    /// By its distribution's name, or by its module's if no log lists it.
    Package(String),
    StandardLibrary,
    Project,
    /// Generated code, a launcher script, or a system's or another project's file.
    Unknown,
}

/// The packages of both builds, by the normalised names of their modules.
pub struct Owners(HashMap<String, Vec<String>>);

impl Owners {
    pub fn new(builds: [&Snapshot; 2]) -> Self {
        let sections = builds.iter().flat_map(|build| &build.sections);
        let packages: BTreeSet<&str> = sections
            .filter(|section| [PYTHON_PACKAGE, CONDA_PACKAGE].contains(&section.kind))
            .flat_map(|section| section.present())
            .filter(|(name, fact)| *name != "python" && !is_project(fact))
            .map(|(name, _)| name)
            .collect();
        let mut modules: HashMap<String, Vec<String>> = HashMap::new();
        let own_names = packages.iter().map(|package| (key(package), *package));
        let other_names = packages.iter().flat_map(|package| {
            let listed = words_under(IMPORT_NAMES, package).map(str::to_owned);
            listed
                .chain(guessed_module(package).map(str::to_owned))
                .map(|module| (key(&module), *package))
        });
        for (module, package) in own_names.chain(other_names) {
            modules.entry(module).or_default().push(package.to_owned());
        }
        Owners(modules)
    }

    /// The packages that supply a dotted module or name: those of its longest known prefix.
    pub fn of_module(&self, dotted: &str) -> &[String] {
        let parts: Vec<&str> = dotted.split('.').take(4).collect();
        let prefixes = (1..=parts.len()).rev().map(|length| key(&parts[..length].join(".")));
        prefixes.filter_map(|prefix| self.0.get(&prefix)).next().map_or(&[], Vec::as_slice)
    }

    pub fn of_frame(&self, frame: &Frame) -> Owner {
        let path = frame.path.replace('\\', "/");
        let installed =
            ["site-packages/", "dist-packages/"].iter().find_map(|f| path.rsplit_once(f));
        let is_extension = lists("pyx pxd pxi", frame.extension());
        let module = installed.map(|(_, module)| module).or(is_extension.then_some(&path));
        let module = module.map(|module| module.trim_end_matches(".py").replace('/', "."));
        if let Some(package) = module.as_ref().and_then(|module| self.of_module(module).first()) {
            return Owner::Package(package.clone());
        }
        let standard = pattern!(r"^<frozen |/(?:lib|lib64|include)/python[0-9.]+t?/|/Lib/");
        let foreign = pattern!(concat!(
            r"^<|^sys$|^/usr/(?:local/)?(?:include|lib|share)/|^/opt/.*/(?:include|lib)/",
            r"|/bin/[^/]+$|/Scripts/|/include/c\+\+/",
            r"|/pip-(?:install|wheel|build|req-build)-|/sdists-v[0-9]|/_deps/|/share/cmake"
        ));
        match module {
            Some(module) if installed.is_some() => {
                Owner::Package(python_name(module.split('.').next().unwrap_or_default()))
            }
            _ if standard.is_match(&path) => Owner::StandardLibrary,
            _ if foreign.is_match(&path) => Owner::Unknown,
            _ => Owner::Project,
        }
    }
}

/// A module may run together the words of its package: `pytest_lazyfixture`.
fn key(name: &str) -> String {
    name.replace(['-', '_', '.'], "").to_ascii_lowercase()
}

fn is_project(fact: &Fact) -> bool {
    fact.package.source == PackageSource::Project
}

/// `python-dateutil` is `dateutil`, `pyyaml` is `yaml`, and `markdown-it-py` is `markdown-it`.
fn guessed_module(package: &str) -> Option<&str> {
    let without_prefix =
        ["python-", "django-", "py-", "py"].iter().find_map(|p| package.strip_prefix(p));
    let suffixes = ["-python", "-py", "-binary", "-base", "-cpu"];
    let module = suffixes.iter().find_map(|s| package.strip_suffix(s)).or(without_prefix)?;
    (module.len() > 2 && !is_standard(module)).then_some(module)
}

/// Whether a dotted module is, or once was, in Python's standard library.
pub fn is_standard(module: &str) -> bool {
    let top = module.split('.').next().unwrap_or_default();
    lists(STANDARD_MODULES, top) || removed_in(top).is_some()
}

/// The version of Python whose standard library no longer has a module.
pub fn removed_in(module: &str) -> Option<String> {
    let top = module.split('.').next().unwrap_or_default();
    keys_listing(REMOVED_MODULES, top).next().map(|minor| format!("3.{minor}"))
}
