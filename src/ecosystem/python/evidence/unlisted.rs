//! The packages that an error points at, where the log does not list them.

use super::installing;
use super::missing::Lack;
use super::modules::{installed_module, is_standard, supplied, usual_supplier};
use crate::ecosystem::python::{PYTHON_PACKAGE, python_name};
use crate::explain::expert::{Unlisted, package};
use crate::model::{Coverage, Location, Origin, Snapshot, Symptom};

pub fn find([old, new]: [&Snapshot; 2], error: &Symptom) -> Vec<Unlisted> {
    let unlisted = |name, seen_at| Unlisted { kind: PYTHON_PACKAGE, name, seen_at };
    let supplied = supplied([new, new], &[]);
    let supplier = |module: &str| {
        let name = python_name(module);
        let is_listed = supplied.iter().any(|(it, _)| *it == name)
            || package(new, PYTHON_PACKAGE, &name).is_some();
        (!is_listed && !is_standard(module)).then(|| usual_supplier(module))
    };
    let lack = Lack::in_text(&error.message);
    let unmet = || installing::unmet(&error.message).map(|(name, _)| name);
    let absent = || supplier(&lack.as_ref().filter(|lack| lack.is_whole())?.module);
    // An input that a build really had shows whether a package was ever there.
    let shows_no_build = matches!(old.origin, Origin::Nothing | Origin::Inferred { .. });
    let wanted = if shows_no_build { unmet().or_else(absent) } else { None };
    let wanted = wanted.or_else(|| installing::builder(error));
    let mut found: Vec<Unlisted> = wanted.into_iter().map(|name| unlisted(name, None)).collect();
    let lists_all = new.sections_of(PYTHON_PACKAGE).any(|it| it.coverage == Coverage::Complete);
    if old.origin == Origin::Nothing && !lists_all {
        let traced = traced(error, lack.as_ref()).into_iter();
        found
            .extend(traced.filter_map(|(module, at)| Some(unlisted(supplier(&module)?, Some(at)))));
    }
    found
}

/// The top modules that a traceback shows to be installed.
fn traced(error: &Symptom, lack: Option<&Lack>) -> Vec<(String, Location)> {
    let top = |module: &str| module.split('.').next().unwrap_or_default().to_owned();
    let frames = error.frames.iter().rev();
    let mut modules: Vec<(String, Location)> =
        frames.filter_map(|frame| Some((top(&installed_module(&frame.path)?), frame.at))).collect();
    if let Some(lacking) = lack.filter(|lack| !lack.is_whole()).map(|lack| top(&lack.module)) {
        // The message may give the module's file. If not, the project's own frames may.
        let is_own = |path: &str| {
            installed_module(path).is_none()
                && path.split(['/', '\\']).any(|part| part.trim_end_matches(".py") == lacking)
        };
        let stated = error.message.split(['(', ')']).nth(1);
        if !stated.into_iter().chain(error.frames.iter().map(|it| it.path.as_str())).any(is_own) {
            modules.push((lacking, error.at));
        }
    }
    modules.retain(|(module, _)| !module.is_empty());
    modules
}
