//! Says which package a module, a file or a word of a message belongs to.

use super::vocabulary::{
    CLASSES, EVERYDAY_NAMES, IMPORT_NAMES, REMOVED_MODULES, STANDARD_MODULES, VOCABULARY,
};
use crate::ecosystem::python::{PYTHON_PACKAGE, python_name};
use crate::explain::expert::{Case, Form, Id, Owner, Word};
use crate::model::{Change, Frame, PackageSource, Snapshot};
use crate::text::{keys_listing, lists, pattern, words_under};
use std::collections::BTreeSet;

pub fn supplied(builds: [&Snapshot; 2], changes: &[Change]) -> Vec<(String, String)> {
    let sections = builds.iter().flat_map(|build| &build.sections);
    let traced = changes.iter().filter(|change| change.kind == PYTHON_PACKAGE);
    let traced = traced.filter_map(|change| Some((change.name.as_str(), change.new.present()?)));
    let packages: BTreeSet<&str> = sections
        .filter(|section| section.kind.fills_environment)
        .flat_map(|section| section.present())
        .chain(traced)
        .filter(|(name, fact)| *name != "python" && fact.package.source != PackageSource::Project)
        .map(|(name, _)| name)
        .collect();
    let own_names = packages.iter().map(|package| (package.to_string(), *package));
    let other_names = packages.iter().flat_map(|package| {
        let listed = words_under(IMPORT_NAMES, package).map(str::to_owned);
        listed.chain(guessed_module(package).map(str::to_owned)).map(|module| (module, *package))
    });
    own_names.chain(other_names).map(|(module, package)| (module, package.into())).collect()
}

pub fn owner(case: &Case, frame: &Frame) -> Option<Owner> {
    let path = frame.path.replace('\\', "/");
    let installed = installed_module(&path);
    let is_extension = lists("pyx pxd pxi", frame.extension());
    let module = installed.clone().or_else(|| is_extension.then(|| path.replace('/', ".")));
    if let Some(package) = module.as_ref().and_then(|module| case.modules.suppliers(module).first())
    {
        return Some(Owner::Package(package.clone()));
    }
    let standard = pattern!(r"^<frozen |/(?:lib|lib64|include)/python[0-9.]+t?/|/Lib/");
    let foreign = pattern!(
        r"^<|^sys$|/bin/[^/]+$|/Scripts/|/pip-(?:install|wheel|build|req-build)-|/sdists-v[0-9]"
    );
    match module {
        Some(module) if installed.is_some() => {
            let top = python_name(module.split('.').next().unwrap_or_default());
            Some(Owner::Package(named_after(case, &top).unwrap_or(top)))
        }
        _ if standard.is_match(&path) => Some(Owner::StandardLibrary),
        _ => foreign.is_match(&path).then_some(Owner::Unknown),
    }
}

/// The dotted module of a file that was installed, also as an egg.
pub fn installed_module(path: &str) -> Option<String> {
    let path = path.replace('\\', "/");
    let (_, inside) =
        ["site-packages/", "dist-packages/"].iter().find_map(|f| path.rsplit_once(f))?;
    let inside = inside.split_once(".egg/").map_or(inside, |(_, inside)| inside);
    Some(inside.trim_end_matches(".py").replace('/', "."))
}

/// The one package that has a module's name as a word of its own: `python-telegram-bot`.
fn named_after(case: &Case, module: &str) -> Option<String> {
    let sections = case.builds.new.sections_of(PYTHON_PACKAGE);
    let names: BTreeSet<&str> =
        sections.flat_map(|it| it.present()).map(|(name, _)| name).collect();
    let mut named = names.into_iter().filter(|name| name.split('-').any(|word| word == module));
    let (only, None) = (named.next()?, named.next()) else { return None };
    // A plugin is named after its host, and the host's own files are not the plugin's.
    (!only.starts_with(module)).then(|| only.to_owned())
}

/// The package that a module most often comes from.
pub fn usual_supplier(module: &str) -> String {
    let module = python_name(module);
    keys_listing(IMPORT_NAMES, &module).last().map_or(module.clone(), str::to_owned)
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

/// The package or module that a word is.
pub fn named(case: &Case, word: &Word) -> Option<(Id, Form)> {
    let (name, versioned) = word.without_version();
    let is_dotted = name.contains('.');
    if is_dotted && is_standard(name) && case.modules.suppliers(name).is_empty() {
        return Some((case.candidates.runtime()?, Form::Prose));
    }
    let id = case.supplier(name)?;
    let is_own_name = python_name(name) == case.candidate(id).change().name;
    let is_exception = name.ends_with("Error") || name.ends_with("Exception");
    let form = match () {
        () if is_exception => Form::Class,
        () if is_dotted || versioned || word.rest.starts_with("::") => Form::Exact,
        () if !is_own_name || lists(EVERYDAY_NAMES, &python_name(name)) => return None,
        () if word.advises => Form::Advice,
        () => Form::Prose,
    };
    Some((id, form))
}

/// The packages that a longer name is made of, or that have a class of this name.
pub fn hinted(case: &Case, word: &Word) -> Vec<(Id, Form)> {
    let class = word.text.split('.').next().unwrap_or_default();
    let is_code = class.len() < word.text.len() || word.rest.starts_with(['\'', '(']);
    let mut found: Vec<(Id, Form)> = Vec::new();
    if is_code {
        let packages = keys_listing(CLASSES, class).filter_map(|name| case.candidates.named(name));
        found.extend(packages.map(|id| (id, Form::Class)));
    }
    let is_category = word.text.ends_with("Warning") || word.text.contains("Deprecated");
    let parts: Vec<&str> = pattern!("[A-Z]?[a-z]+").find_iter(class).map(|m| m.as_str()).collect();
    if parts.len() > 1 && case.modules.suppliers(word.text).is_empty() {
        let is_engine = |name: &str| keys_listing(VOCABULARY.parts, name).next().is_some();
        let names = parts.iter().map(|part| part.to_ascii_lowercase());
        let distinct = names.filter(|name| {
            name.len() > 3 && (is_category || !lists(EVERYDAY_NAMES, name) || is_engine(name))
        });
        let packages = distinct.filter(|name| !case.modules.suppliers(name).is_empty());
        found.extend(packages.filter_map(|name| Some((case.candidates.named(&name)?, Form::Part))));
    }
    found
}
