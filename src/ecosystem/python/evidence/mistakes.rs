//! Exceptions and Sphinx's warnings that point at a mistake in the project.

use super::missing::Lack;
use super::modules::is_standard;
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::explain::expert::{Case, Clue, Owner, Pointer};
use crate::model::{Coverage, Speaker, Symptom};
use crate::text::{lists, pattern};

const PARSE_ERRORS: &str = "TemplateSyntaxError JSONDecodeError TOMLDecodeError ScannerError \
    ParserError ParsingError MissingSectionHeaderError XMLSyntaxError";

pub fn find(case: &Case, clue: &Clue) -> Option<Pointer> {
    let symptom = &clue.symptom;
    let own = |what| Pointer::at_own_source(case, clue, what);
    match (symptom.speaker, symptom.class()) {
        (Speaker::Exception, "SyntaxError" | "IndentationError" | "TabError") => {
            own("a syntax error")
        }
        (Speaker::Exception, "NameError" | "UnboundLocalError") => own("an undefined name"),
        (Speaker::Exception, "ZeroDivisionError") => own("a division by zero"),
        (Speaker::Exception, class) if lists(PARSE_ERRORS, class) => {
            Some(Pointer::at(clue, "a template or data file that does not parse"))
        }
        (Speaker::Exception, "FileNotFoundError") if !symptom.message.contains("-packages") => {
            Some(Pointer::at(clue, "a file that is missing"))
        }
        (Speaker::Other, _) if is_broken_document(symptom) => own("a broken reference"),
        _ => own_module(case, clue),
    }
}

fn is_broken_document(symptom: &Symptom) -> bool {
    let broken = pattern!(concat!(
        "^undefined label|^unknown document|nonexisting document|isn't included in any toctree",
        "|not readable",
    ));
    broken.is_match(&symptom.message)
}

/// A module that no package of either build supplies is the project's, or was never installed.
fn own_module(case: &Case, clue: &Clue) -> Option<Pointer> {
    let lack = Lack::in_text(&clue.text())?;
    // A date tells nothing of a package that the project had and no longer requires.
    let lists_all = case.builds.old.main(PYTHON_PACKAGE)?.coverage != Coverage::Partial
        && !case.builds.old.is_inferred();
    let is_foreign = is_standard(&lack.module) || !case.modules.suppliers(&lack.module).is_empty();
    let raised_in = case.raising_frame(&clue.symptom);
    let top = lack.module.split('.').next()?;
    let package_wants_it = raised_in.is_some_and(|(frame, owner)| {
        owner != Owner::Project && (lack.symbol.is_some() || frame.source.contains(top))
    });
    let text = format!(
        "the project's own source: no package in either log is known to supply `{}`",
        lack.module
    );
    (lists_all && !is_foreign && !package_wants_it).then(|| Pointer::at(clue, &text))
}
