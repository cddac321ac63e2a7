//! Writes pins that pip and uv take with `-r` and with `-c`: no extras, options or editables.

use crate::ecosystem::python::{PYTHON_PACKAGE, version_in};
use crate::lockfile::export::{Export, comment_text};
use crate::lockfile::pin::{self, Pin};
use crate::model::Snapshot;

pub fn write(snapshot: &Snapshot) -> Export {
    let Some(section) = snapshot.main(PYTHON_PACKAGE) else { return Export::default() };
    let usage = "Install with `pip install -r FILE`, or constrain with `-c FILE`.";
    let mut export = Export::new(usage, snapshot, &[section]);
    if version_in(snapshot).is_none() {
        export.comment("The input does not show its Python version. To record it, run `python --version` in the build.");
    }
    export.line("");
    for (name, fact) in section.present() {
        match Pin::of(name, fact).requirement(name) {
            Err(why) => export.leave_out(&pin::described(name, fact), why),
            Ok(requirement) => {
                export.entry(&requirement);
                let requirers = pin::requirers(fact);
                if !requirers.is_empty() {
                    export.line(&format!("    # via {}", comment_text(&requirers.join(", "))));
                }
            }
        }
    }
    export
}
