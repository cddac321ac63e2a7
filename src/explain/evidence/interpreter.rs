//! An error that depends on Python itself, or on the backend that builds a package.

use super::toolchain::Found;
use super::{Notes, Sign};

use crate::explain::case::Case;
use crate::explain::clue::Clue;
use crate::explain::knowledge::programs::{self, BUILD_BACKENDS};
use crate::explain::owner::Owner;
use crate::model::{ChangeKind, Speaker};
use crate::text::pattern;

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    c_interface(case, clue, notes);
    no_wheel(case, clue, notes);
    packaging(case, clue, notes);
}

/// Which syntax is valid depends on Python, unless the code is the project's own and may be new.
pub(super) fn syntax(case: &Case, clue: &Clue) -> Found {
    let symptom = &clue.symptom;
    let owner = case.owners.of_frame(symptom.place()?);
    let Some(id) = case.candidates.python() else {
        let Owner::Package(name) = owner else { return None };
        let text = "its code has syntax that this Python does not accept".to_owned();
        return (symptom.class() == "SyntaxError").then_some((
            case.candidates.named(&name)?,
            Sign::ToolDiagnostic,
            text,
        ));
    };
    let is_older = case.candidate(id).change().how == ChangeKind::Downgraded;
    let is_newer_typing = pattern!(r"'type' object is not subscriptable|for \|: '(?:type|types\.)");
    let depends = match symptom.class() {
        "SyntaxWarning" => true,
        "SyntaxError" => is_older || owner != Owner::Project,
        _ => is_older && is_newer_typing.is_match(&symptom.message),
    };
    let (sign, text) = if depends {
        (Sign::ToolDiagnostic, "which syntax is valid depends on Python")
    } else {
        (Sign::OuterFrame, "it runs the code")
    };
    Some((id, sign, text.to_owned()))
}

/// An extension module is compiled against Python's own headers.
fn c_interface(case: &Case, clue: &Clue, notes: &mut Notes) {
    let is_native = clue.symptom.speaker == Speaker::Compiler
        || clue.symptom.message.contains("undefined symbol");
    let Some(id) = case.candidates.python().filter(|_| is_native) else { return };
    if let Some(name) =
        pattern!(r"(?-u:\b)(?:_?Py[A-Z_][A-Za-z_]+|longintrepr\.h)").find(&clue.symptom.message)
    {
        let text = format!("`{}` belongs to Python's C interface", name.as_str());
        notes.cite(id, Sign::ToolDiagnostic, clue, text);
    }
}

/// Each release of a package is built for some versions of Python only.
fn no_wheel(case: &Case, clue: &Clue, notes: &mut Notes) {
    let Some(id) = case.candidates.python() else { return };
    let is_install = case.breakdown.is_some()
        && case.step().is_some_and(|step| !step.commands.is_empty() && !programs::is_work(step));
    let sign = match clue.text() {
        text if pattern!("requires a different Python|matching Python|[Rr]equires.Python")
            .is_match(&text) =>
        {
            Sign::ToolDiagnostic
        }
        text if pattern!("No matching distribution|Could not find a version").is_match(&text) => {
            Sign::ToolTopic
        }
        _ if is_install => Sign::Program,
        _ => return,
    };
    notes.cite(
        id,
        sign,
        clue,
        "which releases can be installed, or need compiling, depends on Python".to_owned(),
    );
}

/// A complaint about a built package is about what its backend wrote or accepts.
fn packaging(case: &Case, clue: &Clue, notes: &mut Notes) {
    let mut backends =
        BUILD_BACKENDS.split(' ').filter_map(|name| case.candidates.named(name)).peekable();
    let topic = || {
        pattern!(concat!(
            r"[Mm]etadata|setup command|setup\.cfg|pyproject\.toml|bdist_|sdist|egg.info|\.whl",
            r"|\.tar\.gz|invalid command",
        ))
    };
    if backends.peek().is_some() && topic().is_match(&clue.text()) {
        for id in backends {
            let text = format!(
                "{} is about a built package, and this is the backend that builds it",
                clue.noun()
            );
            notes.cite(id, Sign::ToolTopic, clue, text);
        }
    }
}
