//! Meson's configure: its version, compilers and dependencies.

use super::{NativeEvent, split_version};
use crate::model::Value;
use crate::readers::{Events, Line, Next, Reader, Registration, fresh};

pub const READER: Registration = Registration {
    starts: &[
        "The Meson build system",
        "Native C",
        "Native dependency ",
        "Run-time dependency ",
        "Dependency ",
        "Build targets in project",
    ],
    contains: &[" compiler for the host"],
    new: fresh::<Meson>,
};

/// Meson's names for compilers, and CMake's, which facts use.
const COMPILERS: &[(&str, &str)] = &[
    ("gcc", "GNU"),
    ("clang", "Clang"),
    ("clang-cl", "Clang"),
    ("msvc", "MSVC"),
    ("nvcc", "NVIDIA"),
    ("intel", "Intel"),
    ("intel-llvm", "IntelLLVM"),
    ("nvidia_hpc", "NVHPC"),
    ("llvm-flang", "LLVMFlang"),
    ("cython", "Cython"),
];

const LANGUAGES: &[(&str, &str)] =
    &[("C++", "CXX"), ("Cuda", "CUDA"), ("Objective-C", "OBJC"), ("Objective-C++", "OBJCXX")];

#[derive(Default)]
struct Meson {
    in_header: bool,
    build_folder: Option<String>,
}

impl Reader for Meson {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if line.text == "The Meson build system" {
            self.in_header = true;
        } else if self.in_header {
            self.header(line, events);
        } else if line.text.starts_with("Build targets in project") {
            if let Some(build_folder) = self.build_folder.take() {
                events.own(line.at, NativeEvent::Configured { build_folder });
            }
        } else if let Some(event) = compiler(line.text).or_else(|| dependency(line.text)) {
            events.own(line.at, event);
        }
        Next::line_if(self.in_header)
    }

    fn end(&mut self, _events: &mut Events) {
        *self = Meson::default();
    }
}

impl Meson {
    fn header(&mut self, line: &Line, events: &mut Events) {
        match line.text.split_once(": ") {
            Some(("Version", version)) => events.tool(line.at, "meson", version),
            Some(("Source dir", path)) => events.source_folder(line.at, path),
            Some(("Build dir", path)) => self.build_folder = Some(path.to_owned()),
            _ => self.in_header = false,
        }
    }
}

/// `C++ compiler for the host machine: c++ (gcc 12.2.0 "c++ (Debian 12.2.0-14) 12.2.0")`
fn compiler(text: &str) -> Option<NativeEvent> {
    let (language, rest) = text
        .split_once(" compiler for the host machine: ")
        .or_else(|| text.strip_prefix("Native ")?.split_once(" compiler: "))
        .filter(|(language, _)| !language.contains([' ', '|']))?;
    let (id, version) = rest.split(" (").skip(1).find_map(|part| {
        let (id, rest) = part.split_once(' ')?;
        Some((id, split_version(rest)?.0))
    })?;
    let renamed = |names: &[(&str, &'static str)], name| {
        names.iter().find(|(meson, _)| *meson == name).map_or(name, |(_, cmake)| *cmake)
    };
    let id = if rest.contains("\"Apple ") { "AppleClang" } else { renamed(COMPILERS, id) };
    // Cython is a Python package, and CMake has no such language.
    (id != "Cython").then(|| NativeEvent::Compiler {
        language: renamed(LANGUAGES, language).to_owned(),
        identity: format!("{id} {version}"),
    })
}

/// `Run-time dependency zlib found: YES 1.3.1`
fn dependency(text: &str) -> Option<NativeEvent> {
    let (subject, result) = text.split_once(" found: ")?;
    let name = subject.split_once("ependency ")?.1.split(' ').next()?.to_owned();
    let value = match result.strip_prefix("YES") {
        Some(rest) => {
            split_version(rest.trim_start()).map_or(Value::Present, |(found, _)| Value::is(found))
        }
        None => result.starts_with("NO").then_some(Value::Absent)?,
    };
    Some(NativeEvent::Package { name, value })
}
