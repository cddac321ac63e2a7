//! The kinds of fact that a native build has.

use super::options::{self, Options};
use crate::model::{
    Answer, Change, Definition, Kind, Nature, Remedy, Rules, Section, UnnamedScope,
};

/// A language, and its compiler's maker and version: `CXX` is `GNU 12.2.0`.
pub const COMPILER: Kind = Kind(&Definition {
    name: "compiler",
    title: "Compilers",
    noun: "compiler",
    order: 10,
    is_key: true,
    rules: &Compilers,
    ..Definition::PLAIN
});

pub const GPU_TARGET: Kind = Kind(&Definition {
    name: "gpu-target",
    title: "GPU targets",
    noun: "GPU target",
    order: 20,
    nature: Nature::Target,
    rules: &Targets,
    ..Definition::PLAIN
});

pub const CMAKE_OPTION: Kind = Kind(&Definition {
    name: "cmake-option",
    title: "CMake options",
    noun: "CMake option",
    order: 30,
    nature: Nature::Setting,
    unnamed_scope: UnnamedScope::IfAlone,
    holds_paths: true,
    rules: &Options,
    ..Definition::PLAIN
});

pub const CMAKE_PACKAGE: Kind = Kind(&Definition {
    name: "cmake-package",
    title: "CMake packages",
    noun: "CMake package",
    order: 40,
    is_sought: true,
    holds_paths: true,
    ..Definition::PLAIN
});

pub const CMAKE_CHECK: Kind = Kind(&Definition {
    name: "cmake-check",
    title: "CMake checks",
    noun: "CMake check",
    order: 200,
    nature: Nature::Effect,
    is_the_hosts: true,
    holds_paths: true,
    ..Definition::PLAIN
});

struct Compilers;

impl Rules for Compilers {
    fn label(&self, name: &str) -> String {
        format!("{} compiler", name.replace("CXX", "C++"))
    }

    fn versions<'a>(&self, old: &'a str, new: &'a str) -> Option<(&'a str, &'a str)> {
        let ((old_maker, old), (new_maker, new)) = (old.rsplit_once(' ')?, new.rsplit_once(' ')?);
        (old_maker == new_maker).then_some((old, new))
    }

    fn make(&self, value: &str) -> Option<String> {
        Some(value.rsplit_once(' ')?.0.to_owned())
    }

    fn undo(&self, change: &Change) -> Option<Remedy> {
        Some(Remedy::Restore(format!("build with {}", change.old.text()?)))
    }
}

struct Targets;

impl Rules for Targets {
    fn meets(&self, section: &Section, wanted: &str) -> Answer {
        super::required::target(section, wanted)
    }

    fn label(&self, name: &str) -> String {
        format!("GPU target {name}")
    }

    fn is_listed_in(&self, setting: &Change) -> bool {
        options::is_target_list(setting)
    }

    fn undo(&self, change: &Change) -> Option<Remedy> {
        change.old.present()?;
        Some(Remedy::Restore(format!("build for {} again", change.name)))
    }
}
