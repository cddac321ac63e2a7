//! What a capture found in a build folder, beside what the log shows of it.

use super::folders;
use super::project::Project;
use crate::ecosystem::native::{CMAKE_OPTION, CMAKE_PACKAGE, COMPILER, GPU_TARGET};
use crate::extract::{Ledger, Standing};
use crate::model::{Gap, Kind, Location, Scope, Section, Value};

pub const KINDS: [Kind; 4] = [COMPILER, GPU_TARGET, CMAKE_OPTION, CMAKE_PACKAGE];

/// One list of a capture, and the line that it starts at.
pub type Captured = (Location, Section);

/// The project that was configured in `folder`. A configure that failed never names its own.
pub fn project_in(projects: &[Project], folder: &str) -> Option<usize> {
    let is_written = |it: &Project| it.written_folder.as_deref() == Some(folder);
    let may_be = |it: &Project| {
        it.written_folder.is_none()
            && it.subproject.is_none()
            && it.asked_folder.as_ref().is_none_or(|asked| folders::ends_with(folder, asked))
    };
    projects.iter().position(is_written).or_else(|| projects.iter().rposition(may_be))
}

/// Adds what the log does not state. Its own spelling of a value stays, as earlier logs have it.
pub fn record(captured: Captured, scope: &Scope, standing: Standing, ledger: &mut Ledger) {
    let (at, found) = captured;
    let Some(section) = ledger.section(found.kind, scope, standing) else { return };
    if section.gap != Some(Gap::Unfinished) || found.gap.is_some() {
        (section.coverage, section.gap) = (found.coverage, found.gap);
    }
    section.trail.captured_at = Some(at);
    for (name, fact) in found.facts {
        if section.facts.get(&name).is_none_or(|known| known.value == Value::Present) {
            section.facts.insert(name, fact);
        }
    }
}
