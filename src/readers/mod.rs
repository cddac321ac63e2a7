//! Lines → events, one file a tool.
//!
//! A [`Reader`] reports what a [`Line`] says as an [`Event`]; only `extract` knows scopes. Its
//! [`Registration`] declares the literals that wake it, and it sees only the lines that hold one,
//! unless it holds a block open. A [`Catalogue`] is the readers here and every ecosystem's, with
//! their [`Verdict`](platform::Verdict) lines and [`Dialect`](behaviour::Dialect)s of errors.

pub mod behaviour;
mod commands;
mod dispatch;
pub mod platform;

use std::any::Any;

pub use dispatch::{Catalogue, Readers};

use crate::model::transaction::Transaction;
use crate::model::{Kind, Location, Outcome, RemarkKind, Root, RootKind, Value};
use crate::text::shell::Invocation;

/// A reader and the literals that wake it.
pub struct Registration {
    /// How a line begins, after its indentation. These are cheap: have as many as you need.
    pub starts: &'static [&'static str],
    /// What a line holds anywhere, three bytes or longer. All readers share one vectorised
    /// search, which slows down past 64 literals.
    pub contains: &'static [&'static str],
    pub new: fn() -> Box<dyn Reader>,
}

impl Registration {
    /// For a reader that wakes only at how lines begin.
    pub const fn starting<R: Reader + Default + 'static>(starts: &'static [&'static str]) -> Self {
        Registration { starts, contains: &[], new: fresh::<R> }
    }
}

/// `Registration::new` for a reader that starts from its default state.
pub fn fresh<R: Reader + Default + 'static>() -> Box<dyn Reader> {
    Box::<R>::default()
}

/// Reads the output of one tool. Each lane of a log has its own.
pub trait Reader: Send {
    fn output(&mut self, _line: &Line, _events: &mut Events) -> Next {
        Next::Triggered
    }

    /// An echoed script, which is about to run. `at` is its first line.
    fn script(&mut self, _commands: &[Invocation], _at: Location, _events: &mut Events) {}

    /// Which lines it wants at first, and once a script has started.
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
    /// The same, but none that repeats this command in all but its files and folders.
    OtherCommand,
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
pub enum Event {
    /// A fact of the whole machine, such as a tool's version.
    Fact {
        kind: Kind,
        name: String,
        value: Value,
    },
    /// The same, with the path at which the build found it.
    Found {
        kind: Kind,
        name: String,
        value: Value,
        origin: String,
    },
    Remark(RemarkKind),
    /// A folder that the build used.
    Root(Root),
    /// The commit of the project's source.
    Commit(String),
    /// A program's own verdict: a test or documentation summary, or a fatal error.
    Verdict(Outcome),
    Behaviour(behaviour::BehaviourEvent),
    /// A line that a later event will cite, such as one row of a listing.
    Cited,
    /// For the replay that takes events of this type.
    Own(Box<dyn Any + Send>),
    /// As [`Event::Own`], but it holds only for text that a person put together, and in no service's log.
    Pasted(Box<dyn Any + Send>),
}

/// The events that readers have emitted, each with the line that says it.
#[derive(Default)]
pub struct Events(pub Vec<(Location, Event)>);

impl Events {
    pub fn emit(&mut self, at: Location, event: Event) {
        self.0.push((at, event));
    }

    /// An event of an ecosystem's own type, for its replay.
    pub fn own(&mut self, at: Location, event: impl Any + Send) {
        self.emit(at, Event::Own(Box::new(event)));
    }

    pub fn remark(&mut self, at: Location, remark: Option<RemarkKind>) {
        self.0.extend(remark.map(|remark| (at, Event::Remark(remark))));
    }

    pub fn source_folder(&mut self, at: Location, path: &str) {
        self.emit(at, Event::Root(Root { kind: RootKind::Source, path: path.to_owned() }));
    }

    /// An install of packages of which a machine has one set. It needs no replay of its own.
    pub fn install(&mut self, at: Location, kind: Kind, transaction: impl Into<Transaction>) {
        self.own(at, (kind, transaction.into()));
    }

    pub fn fact(&mut self, at: Location, kind: Kind, name: &str, value: &str) {
        self.emit(at, Event::Fact { kind, name: name.to_owned(), value: Value::is(value) });
    }

    /// A program stated its version.
    pub fn tool(&mut self, at: Location, name: &str, version: &str) {
        self.fact(at, Kind::TOOL, name, version);
    }
}
