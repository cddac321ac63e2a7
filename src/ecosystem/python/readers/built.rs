//! The wheels and source archives that the build itself makes, which are the project's.

use super::PythonEvent;
use super::requirement::archive;
use crate::ecosystem::python::python_name;
use crate::readers::{Events, Line, Next, Reader, Registration};

pub const READER: Registration = Registration::starting::<Built>(&[
    // build and uv
    "Successfully built ",
    // setuptools
    "creating '",
    // Poetry
    "- Built ",
    // PDM and Flit
    "Built wheel",
    "Built sdist",
    // maturin
    "📦 Built ",
]);

#[derive(Default)]
struct Built;

impl Reader for Built {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        // What is indented is printed by an installer's build of some dependency.
        if line.indent == 0 || line.text.starts_with('-') {
            for (name, version) in line.text.split([' ', '\'']).filter_map(archive).take(2) {
                let (name, version) = (python_name(name), Some(version.to_owned()));
                events.own(line.at, PythonEvent::Built { name, version });
            }
        }
        Next::Triggered
    }
}
