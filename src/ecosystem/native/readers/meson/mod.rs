//! Meson's configure: its version, compilers, dependencies and summary.

mod options;
mod summary;

use std::cmp::Ordering;

use super::{NativeEvent, first_path, split_version};
use crate::model::version::compare;
use crate::model::{Kind, Location, Value};
use crate::readers::{Events, Line, Next, Reader, Registration, fresh};
use crate::text::shell::Invocation;
use summary::Summary;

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
    summary: Option<Summary>,
    /// Whether its summary lists the options given, as it has since 0.60.
    lists_options: bool,
}

impl Reader for Meson {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if self.summary.as_mut().is_some_and(|summary| summary.take(line, events)) {
            return Next::Line;
        }
        self.close(line.text.starts_with("Found ").then_some(line.at), events);
        if line.text == "The Meson build system" {
            self.in_header = true;
        } else if self.in_header {
            self.header(line, events);
        } else if line.text.starts_with("Build targets in project") {
            self.summary = Some(Summary::after(line));
        } else if let Some(event) = compiler(line.text).or_else(|| dependency(line.text)) {
            let place = compiler_path(&event, line.text);
            [event].into_iter().chain(place).for_each(|event| events.own(line.at, event));
        }
        Next::line_if(self.in_header || self.summary.is_some())
    }

    fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        for command in commands.iter().filter(|it| it.program() == "meson" && !it.is_conditional) {
            options::read_command(command, at, events);
        }
    }

    fn end(&mut self, events: &mut Events) {
        self.close(None, events);
        *self = Meson::default();
    }
}

impl Meson {
    /// The summary belongs to the configure, which therefore ends after it.
    fn close(&mut self, last_line: Option<Location>, events: &mut Events) {
        let Some(summary) = self.summary.take() else { return };
        let at = summary.at;
        if self.lists_options
            && let Some(last_line) = last_line
        {
            summary.finish(last_line, events);
        }
        if let Some(build_folder) = self.build_folder.take() {
            events.own(at, NativeEvent::Configured { build_folder });
        }
    }

    fn header(&mut self, line: &Line, events: &mut Events) {
        match line.text.split_once(": ") {
            Some(("Version", version)) => {
                self.lists_options =
                    compare(Kind::TOOL, version, "0.60").is_some_and(Ordering::is_ge);
                events.tool(line.at, "meson", version);
            }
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

fn compiler_path(identified: &NativeEvent, text: &str) -> Option<NativeEvent> {
    let NativeEvent::Compiler { language, .. } = identified else { return None };
    let command = text.split(" (").next()?;
    // A launcher such as ccache comes first.
    let path = first_path(command.rsplit(' ').next()?)?;
    Some(NativeEvent::CompilerAt { language: language.clone(), path })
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
    Some(NativeEvent::Package { name, value, origin: first_path(result) })
}
