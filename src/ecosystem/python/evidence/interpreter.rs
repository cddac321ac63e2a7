//! An error that depends on Python itself.

use crate::explain::expert::{Case, Clue, Notes, Owner, Reason, Rule, programs};
use crate::model::{ChangeKind, Speaker};
use crate::text::pattern;

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    c_interface(case, clue, notes);
    no_wheel(case, clue, notes);
    standard_library(case, clue, notes);
    if clue.symptom.speaker.is_runtime() {
        syntax(case, clue, notes);
    }
}

/// Which syntax is valid depends on Python, unless the code is the project's own and may be new.
fn syntax(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;
    let Some(owner) = symptom.place().map(|place| case.owner(place)) else { return };
    let Some(id) = case.candidates.runtime() else {
        if let (Owner::Package(name), "SyntaxError") = (owner, symptom.class())
            && let Some(id) = case.candidates.named(&name)
        {
            let text = "its code has syntax that this Python does not accept";
            notes.cite(id, Rule::PackageSyntax, clue, text);
        }
        return;
    };
    let is_older = case.candidate(id).change().how == ChangeKind::Downgraded;
    let is_newer_typing = pattern!(r"'type' object is not subscriptable|for \|: '(?:type|types\.)");
    let depends = match symptom.class() {
        "SyntaxWarning" => true,
        "SyntaxError" => is_older || owner != Owner::Project,
        _ => is_older && is_newer_typing.is_match(&symptom.message),
    };
    if depends {
        notes.cite(id, Rule::RuntimeSyntax, clue, "which syntax is valid depends on Python");
    } else {
        notes.cite(id, Rule::RunsTheCode, clue, "it runs the code");
    }
}

/// An extension module is compiled against Python's own headers.
fn c_interface(case: &Case, clue: &Clue, notes: &mut Notes) {
    let is_native = clue.symptom.speaker == Speaker::Compiler
        || clue.symptom.message.contains("undefined symbol");
    if is_native
        && let Some(id) = case.candidates.runtime()
        && let Some(name) =
            pattern!(r"(?-u:\b)(?:_?Py[A-Z_][A-Za-z_]+|longintrepr\.h)").find(&clue.symptom.message)
    {
        let text = format!("`{}` belongs to Python's C interface", name.as_str());
        notes.cite(id, Rule::RuntimeInterface, clue, text);
    }
}

/// Each release of a package is built for some versions of Python only.
fn no_wheel(case: &Case, clue: &Clue, notes: &mut Notes) {
    let Some(id) = case.candidates.runtime() else { return };
    let is_install = case.breakdown.is_some()
        && case.step().is_some_and(|step| !step.commands.is_empty() && !programs::is_work(step));
    let rule = match clue.text() {
        text if pattern!("requires a different Python|matching Python|[Rr]equires.Python")
            .is_match(&text) =>
        {
            Rule::RuntimeRequired
        }
        text if pattern!("No matching distribution|Could not find a version").is_match(&text) => {
            Rule::NoRelease
        }
        _ if is_install => Rule::InstallsForRuntime,
        _ => return,
    };
    notes.cite(
        id,
        rule,
        clue,
        "which releases can be installed, or need compiling, depends on Python",
    );
}

/// The standard library raises for anyone who calls it wrongly, so its frames count for little.
fn standard_library(case: &Case, clue: &Clue, notes: &mut Notes) {
    let Some((id, place)) = case.candidates.runtime().zip(clue.symptom.place()) else { return };
    let is_import = place.path.contains("importlib");
    if case.owner(place) == Owner::StandardLibrary && !is_import {
        let text = format!("{} arose in its standard library ({})", clue.noun(), place.file_name());
        notes.add_for(id, Rule::RaisedInRuntime, clue, Reason::in_new(text, place.at));
    }
}
