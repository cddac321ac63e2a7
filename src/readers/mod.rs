//! Lines → events, one file a tool.
//!
//! A reader declares the literals that wake it, and sees only the lines that hold one, unless it
//! holds a block open. It reports what a line says; only `extract` knows scopes.

pub mod behaviour;
mod dispatch;
pub mod platform;

pub use dispatch::Readers;

use crate::model::{Kind, Location, Outcome, RemarkKind, Root, Value};
use crate::text::shell::Invocation;

/// Every reader, by family. A new one is a line in its family's list.
const FAMILIES: &[&[Registration]] = &[
    crate::ecosystem::python::readers::READERS,
    crate::ecosystem::conda::readers::READERS,
    crate::ecosystem::system::readers::READERS,
    crate::ecosystem::native::readers::READERS,
    platform::READERS,
    behaviour::READERS,
];

/// A reader and the literals that wake it.
pub struct Registration {
    /// How a line begins, after its indentation. These are cheap: have as many as you need.
    pub starts: &'static [&'static str],
    /// What a line holds anywhere, three bytes or longer. All readers share one vectorised
    /// search, which slows down past 64 literals.
    pub contains: &'static [&'static str],
    pub new: fn() -> Box<dyn Reader>,
}

/// `Registration::new` for a reader that starts from its default state.
pub fn fresh<R: Reader + Default + 'static>() -> Box<dyn Reader> {
    Box::<R>::default()
}

/// Reads the output of one tool. Each lane of a log has its own.
pub trait Reader: Send {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next;

    /// An echoed script, which is about to run. `at` is its first line.
    fn script(&mut self, _commands: &[Invocation], _at: Location, _events: &mut Events) {}

    /// Which lines it wants once a script has started.
    fn after_script(&self) -> Next {
        Next::Triggered
    }

    /// The output stops here: a step or the log ended, or another script starts.
    /// A block that was held open is closed.
    fn end(&mut self, _events: &mut Events) {}
}

/// Which lines a reader wants next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    /// Those with one of its literals.
    Triggered,
    /// The same, but none that repeats this one from its first literal to the word of its last.
    /// That holds until the reader answers otherwise. A verbose build repeats its flags a million times.
    Unrepeated,
    /// The next one, whatever it holds: a block is open.
    Line,
}

impl Next {
    pub fn line_if(open: bool) -> Self {
        if open { Next::Line } else { Next::Triggered }
    }
}

/// A line that woke a reader, borrowed from the read buffer unless it needed masking.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    /// Without white space at either end.
    pub text: &'a str,
    /// How many bytes of white space it began with.
    pub indent: usize,
    pub at: Location,
}

/// What a line says.
#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// A fact of the whole machine, such as a tool's version.
    Fact {
        kind: Kind,
        name: String,
        value: Value,
    },
    Remark(RemarkKind),
    /// A folder that the build used.
    Root(Root),
    /// The commit of the project's source.
    Commit(String),
    /// A program's own verdict: a test or documentation summary, or a fatal error.
    Verdict(Outcome),
    Python(crate::ecosystem::python::readers::PythonEvent),
    Conda(crate::ecosystem::conda::readers::CondaEvent),
    System(crate::ecosystem::system::readers::SystemEvent),
    Native(crate::ecosystem::native::readers::NativeEvent),
    Behaviour(behaviour::BehaviourEvent),
}

/// The events that readers have emitted, each with the line that says it.
#[derive(Debug, Default)]
pub struct Events(pub Vec<(Location, Event)>);

impl Events {
    pub fn emit(&mut self, at: Location, event: Event) {
        self.0.push((at, event));
    }

    /// A program stated its version.
    pub fn tool(&mut self, at: Location, name: &str, version: &str) {
        self.emit(
            at,
            Event::Fact { kind: Kind::TOOL, name: name.to_owned(), value: Value::is(version) },
        );
    }
}
