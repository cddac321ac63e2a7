//! A missing module or name belongs to something that changed.

use super::modules::{is_standard, removed_in, usual_supplier};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::explain::expert::{Case, Clue, Id, Notes, Owner, Rule, package};
use crate::model::Identity;
use crate::model::version::Bump;
use crate::text::pattern;

/// What Python says that it lacks.
pub struct Lack {
    pub module: String,
    /// `None` when the whole module is missing.
    pub symbol: Option<String>,
}

impl Lack {
    pub fn in_text(text: &str) -> Option<Lack> {
        let forms = [
            pattern!(r#"No module named \\?['"]?(?<module>[A-Za-z0-9_.]+)"#),
            pattern!(concat!(
                r"cannot import name '(?<symbol>[A-Za-z0-9_]+)' from ",
                r"(?:partially initialized module )?'(?<module>[A-Za-z0-9_.]+)'",
            )),
            pattern!(concat!(
                r#"module ['"]?(?<module>[A-Za-z0-9_.]+)['"]? "#,
                r#"has no attribute ['"]?(?<symbol>[A-Za-z0-9_]+)"#,
            )),
            pattern!(r"The '(?<module>[A-Za-z0-9_.-]+)[^']*' distribution was not found"),
            pattern!(r"No package metadata was found for (?<module>[A-Za-z0-9_.-]+)"),
        ];
        let hints =
            ["No module", "cannot import", "has no attribute", "distribution was", "No package m"];
        let mut hinted = forms.iter().zip(hints).filter(|(_, hint)| text.contains(hint));
        let found = hinted.find_map(|(form, _)| form.captures(text))?;
        let symbol = found.name("symbol").map(|symbol| symbol.as_str().to_owned());
        Some(Lack { module: found["module"].trim_end_matches('.').to_owned(), symbol })
    }

    /// Whether nothing of the top module is there.
    pub fn is_whole(&self) -> bool {
        self.symbol.is_none() && !self.module.contains('.')
    }

    fn describe(&self) -> String {
        match &self.symbol {
            Some(symbol) => format!("`{}.{symbol}`", self.module),
            None => format!("module `{}`", self.module),
        }
    }
}

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let Some(lack) = Lack::in_text(&clue.text()) else { return };
    let missing = lack.describe();
    if let Some((id, text)) = by_python(case, &lack) {
        return notes.cite(id, Rule::MissingFromRuntime, clue, text);
    }
    // A package that the new log does not list is proven gone by its whole module's absence.
    let is_whole = lack.is_whole();
    let unlisted = || {
        let mut things = case.modules.suppliers(&lack.module).iter().cloned().map(Identity::Named);
        let id = things.find_map(|thing| case.candidates.find_any(&thing))?;
        (is_whole && case.candidate(id).change().new.present().is_none()).then_some(id)
    };
    let supplier = case.supplier(&lack.module).or_else(unlisted);
    let guess = || case.candidates.find_any(&Identity::Named(usual_supplier(&lack.module)));
    if supplier.is_none()
        && is_whole
        && let Some(id) = guess()
        && case.candidate(id).change().new.present().is_none()
    {
        let text = format!("{missing} is missing, and no package that the log lists supplies it");
        notes.cite(id, Rule::UnlistedModule, clue, text);
    }
    if let Some(id) = supplier {
        let candidate = case.candidate(id);
        let state = if candidate.change().new.present().is_some() { "" } else { ", which is gone" };
        let text = format!("{missing} is missing, and belongs to {}{state}", candidate.label());
        notes.cite(id, Rule::MissingModule, clue, text);
    }
    // Where what it lacks did not change, or hardly, the code that wants it may have.
    let is_known = is_standard(&lack.module) || !case.modules.suppliers(&lack.module).is_empty();
    let has_moved =
        supplier.is_some_and(|id| case.candidate(id).change().bump() != Some(Bump::Patch));
    if has_moved || (lack.symbol.is_some() && !is_known) {
        return;
    }
    let Some((frame, Owner::Package(user))) = case.raising_frame(&clue.symptom) else { return };
    let wanted = lack.symbol.as_deref().or(lack.module.split('.').next()).unwrap_or_default();
    let spells_it_out = frame.source.contains(wanted) || frame.source.contains(&lack.module);
    if let Some(id) =
        case.candidates.named(&user).filter(|id| spells_it_out && Some(*id) != supplier)
    {
        let text = format!("its own code asks for {missing}, which the environment lacks");
        notes.cite(id, Rule::NeedsMissing, clue, text);
    }
}

fn by_python(case: &Case, lack: &Lack) -> Option<(Id, String)> {
    let id = case.candidates.runtime()?;
    let (python, module) = (case.candidate(id), lack.module.as_str());
    let is_seed = ["pkg_resources", "setuptools"].contains(&module) && lack.symbol.is_none();
    let text = match removed_in(module) {
        Some(version)
            if python.reaches(&version) && (lack.is_whole() || case.supplier(module).is_none()) =>
        {
            format!("`{module}` left the standard library in Python {version}")
        }
        None if is_standard(module) => {
            format!("{} is missing, and belongs to Python's standard library", lack.describe())
        }
        _ if is_seed
            && python.reaches("3.12")
            && package(case.builds.new, PYTHON_PACKAGE, "setuptools").is_none() =>
        {
            format!("`{module}` is missing: since Python 3.12, a new environment has no setuptools")
        }
        _ => return None,
    };
    Some((id, text))
}
