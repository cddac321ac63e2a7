//! Meson's built-in options that change the code generated.

use crate::ecosystem::native::COMPILE_FLAG;
use crate::ecosystem::native::flags::Settings;
use crate::model::{Location, Value};
use crate::readers::{Event, Events};
use crate::text::shell::Invocation;

pub const OPTIONS: &[&str] = &[
    "buildtype",
    "optimization",
    "debug",
    "b_ndebug",
    "b_lto",
    "b_pgo",
    "b_sanitize",
    "c_std",
    "cpp_std",
    "cuda_std",
    "fortran_std",
    "c_args",
    "cpp_args",
    "cuda_args",
    "fortran_args",
];

pub fn read_command(command: &Invocation, at: Location, events: &mut Events) {
    if command.has(&["compile", "test", "install", "introspect"]) {
        return;
    }
    let mut words = command.words.iter().zip(&command.word_lines);
    while let Some((word, line)) = words.next() {
        let mut next = || words.next().map_or("", |(word, _)| word.as_str());
        let setting = match word.as_str() {
            "-D" => next().to_owned(),
            "--buildtype" | "--optimization" => format!("{}={}", &word[2..], next()),
            word => word.strip_prefix("-D").or(word.strip_prefix("--")).unwrap_or("").to_owned(),
        };
        if let Some((name, value)) = setting.split_once('=')
            && OPTIONS.contains(&name)
            && !value.contains('$')
        {
            state(name, Some(value), at.plus(*line), events);
        }
    }
}

/// `None` for an option that was not given.
pub fn state(name: &str, value: Option<&str>, at: Location, events: &mut Events) {
    let text = match value {
        Some(flags) if name.ends_with("_args") => {
            let settings = Settings::of(flags.split([' ', ',', '[', ']']));
            settings.aspects().filter_map(|(_, it)| it).reduce(|all, it| format!("{all} {it}"))
        }
        value => value.map(str::to_ascii_lowercase),
    };
    let (name, value) = (format!("meson {name}"), text.map_or(Value::Absent, Value::Is));
    events.emit(at, Event::Fact { kind: COMPILE_FLAG, name, value });
}
