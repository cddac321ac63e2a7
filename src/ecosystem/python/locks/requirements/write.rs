//! Writes pins that pip and uv take with `-r` and with `-c`: no extras, options or editables.

use crate::ecosystem::python::locks::comments::begin;
use crate::ecosystem::python::locks::pin::{self, Pin};
use crate::ecosystem::python::{PYTHON_PACKAGE, version_in};
use crate::lockfile::{Export, Target, export::comment_text};
use crate::model::Snapshot;

pub const TARGET: Target = Target {
    name: "requirements",
    help: "Pins for pip and uv, with -r or -c",
    needs: "Python package that can be pinned",
    holds: |kind| kind == PYTHON_PACKAGE,
    is_named: |name| [".txt", ".in", ".freeze"].iter().any(|ending| name.ends_with(ending)),
    write: |request| Ok(write(request.build)),
};

fn write(snapshot: &Snapshot) -> Export {
    let Some(section) = snapshot.main(PYTHON_PACKAGE) else { return Export::default() };
    let usage = if pin::defy_resolving(snapshot, section) {
        "Install with `pip install --no-deps -r FILE`, since pip may not resolve these pins."
    } else {
        "Install with `pip install -r FILE`, or constrain with `-c FILE`."
    };
    let mut export = begin(usage, snapshot, &[section]);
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
