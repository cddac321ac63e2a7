//! The kinds of fact that a native build has.

use super::flags::Flags;
use super::options::{self, Options};
use crate::model::{
    Answer, Change, Definition, Fact, Kind, Nature, Remedy, Rules, Section, UnnamedScope, Value,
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

/// What a build system decided to build: `on` or `off`.
pub const FEATURE: Kind = Kind(&Definition {
    name: "feature",
    title: "Features",
    noun: "feature",
    order: 24,
    nature: Nature::Effect,
    unnamed_scope: UnnamedScope::IfAlone,
    rules: &Features,
    ..Definition::PLAIN
});

/// The flags that decide one side of the code generated: `CXX maths` is `-ffast-math`.
pub const COMPILE_FLAG: Kind = Kind(&Definition {
    name: "compile-flag",
    title: "Compile flags",
    noun: "compile flag",
    order: 27,
    nature: Nature::Setting,
    rules: &Flags,
    ..Definition::PLAIN
});

/// A dependency that the build fetched for itself, and its version or commit.
pub const SOURCE_PACKAGE: Kind = Kind(&Definition {
    name: "source-package",
    title: "Source packages",
    noun: "source package",
    order: 44,
    nature: Nature::Package,
    rules: &Sources,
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
        let place = change.variants().map(|it| format!(" {}", it.words()[0])).unwrap_or_default();
        Some(Remedy::Restore(format!("build with {}{place}", change.old.text()?)))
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
        let code = change.variants().map(|it| format!("{} ", it.words()[0])).unwrap_or_default();
        Some(Remedy::Restore(format!("build {code}for {} again", change.name)))
    }
}

/// The value of a feature.
pub fn switch(enabled: bool) -> Value {
    Value::is(if enabled { "on" } else { "off" })
}

struct Features;

impl Rules for Features {
    fn label(&self, name: &str) -> String {
        format!("feature {name}")
    }

    /// Many projects speak of a feature only when it is off.
    fn is_optional(&self, fact: &Fact) -> bool {
        fact.value == switch(false)
    }

    fn undo(&self, change: &Change) -> Option<Remedy> {
        Some(Remedy::Restore(format!("build with {} {}", change.name, change.old.text()?)))
    }
}

/// A version of eight digits is a date.
pub fn is_commit(value: &str) -> bool {
    let is_date = value.len() == 8 && value.bytes().all(|byte| byte.is_ascii_digit());
    value.len() >= 7 && !is_date && value.bytes().all(|byte| byte.is_ascii_hexdigit())
}

struct Sources;

impl Rules for Sources {
    fn versions<'a>(&self, old: &'a str, new: &'a str) -> Option<(&'a str, &'a str)> {
        (!is_commit(old) && !is_commit(new)).then_some((old, new))
    }

    fn covers(&self, short: &str, full: &str) -> bool {
        is_commit(short) && full.starts_with(short)
    }

    fn undo(&self, change: &Change) -> Option<Remedy> {
        Some(Remedy::Restore(format!("use {} at {}", change.name, change.old.text()?)))
    }
}
