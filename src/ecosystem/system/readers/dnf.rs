//! dnf 4 and 5, yum and microdnf.
//!
//! Their progress lines cut names short, so versions come from the table that precedes a
//! transaction. The table is only a plan, and counts once the transaction completes.

use super::{emit, installed, is_name, removed, split_name};
use crate::model::Location;
use crate::model::transaction::{Ending, Transaction};
use crate::readers::{Events, Line, Next, Reader, Registration};
use crate::text::starts_with_any;

pub const READER: Registration = Registration::starting::<Dnf>(&[
    "Installing:",
    "Installing dep",
    "Installing group",
    "Installing for",
    "Installing weak",
    "Upgrading:",
    "Updating:",
    "Downgrading:",
    "Reinstalling:",
    "Removing:",
    "Installed:",
    "Upgraded:",
    "Updated:",
    "Dependency Installed:",
    "Dependency Updated:",
    "Installed Packages",
    "Installed packages",
    "Package ",
    "Failed to resolve the transaction",
    "Error: Unable to find a match",
]);

const ARCHITECTURES: &[&str] = &[
    "x86_64",
    "noarch",
    "aarch64",
    "i686",
    "i386",
    "ppc64le",
    "s390x",
    "armv7hl",
    "riscv64",
    "x86_64_v2",
];
/// A plan longer than this is taken to be no table at all, and the install stays unfinished.
const LONGEST_PLAN: usize = 20_000;

/// What the rows under a heading are.
#[derive(Clone, Copy, Default, PartialEq)]
enum Rows {
    #[default]
    None,
    ToInstall,
    ToRemove,
    /// The closing list of a transaction, or `dnf list --installed`.
    Present,
}

#[derive(Default)]
struct Dnf {
    rows: Rows,
    /// Of the heading. Its rows are deeper.
    indent: usize,
    plan: Vec<(Location, Transaction)>,
    /// Whether the plan's table is over, so that another heading starts another plan.
    summarised: bool,
    /// The start of a row whose name is too long for its column, and which goes on in the next line.
    long_name: Option<String>,
}

impl Reader for Dnf {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if let Some(rows) = heading(line.text) {
            if self.summarised && rows != Rows::Present {
                *self = Dnf::default();
            }
            (self.rows, self.indent) = (rows, line.indent);
        } else if !self.row(line, events) {
            self.rows = Rows::None;
            self.progress(line, events);
        }
        Next::line_if(self.rows != Rows::None || !self.plan.is_empty())
    }

    fn end(&mut self, _events: &mut Events) {
        *self = Dnf::default();
    }
}

impl Dnf {
    /// Returns whether the line belongs under the open heading.
    fn row(&mut self, line: &Line, events: &mut Events) -> bool {
        if self.rows == Rows::None {
            return false;
        }
        let long_name = self.long_name.take();
        let words: Vec<&str> =
            long_name.as_deref().into_iter().chain(line.text.split_whitespace()).collect();
        let found = match (self.rows, words.as_slice()) {
            (_, ["replacing", ..]) => return true,
            // yum's closing list has as many packages to a line as fit.
            (Rows::Present, [_, _, next, _, ..]) if without_architecture(next).is_some() => {
                let pairs = words.chunks_exact(2);
                pairs
                    .filter_map(|pair| package(without_architecture(pair[0])?, pair[1]))
                    .for_each(|event| emit(events, line.at, event));
                return true;
            }
            (Rows::Present, [name, version, ..])
                if version.contains('-') && full_name(version).is_none() =>
            {
                without_architecture(name).and_then(|name| package(name, version))
            }
            (Rows::Present, [first, ..]) if full_name(first).is_some() => {
                words
                    .iter()
                    .filter_map(|word| full_name(word))
                    .for_each(|event| emit(events, line.at, event));
                emit(events, line.at, Ending::Resolved);
                return true;
            }
            (Rows::ToInstall, [name, architecture, version, ..])
                if ARCHITECTURES.contains(architecture) =>
            {
                package(name, version)
            }
            (Rows::ToRemove, [name, architecture, ..]) if ARCHITECTURES.contains(architecture) => {
                removed(name)
            }
            // microdnf
            (Rows::ToInstall, [name, _, ..]) => full_name(name),
            (_, [name, rest @ ..])
                if is_name(name)
                    && rest.iter().all(|word| ARCHITECTURES.contains(word))
                    && rest.len() < 2 =>
            {
                self.long_name = Some(words.join(" "));
                return true;
            }
            _ => None,
        };
        // The repository and size may have a line of their own.
        let Some(event) = found else { return line.indent > self.indent && !line.text.is_empty() };
        if self.rows == Rows::Present {
            emit(events, line.at, event);
        } else if self.plan.len() < LONGEST_PLAN {
            emit(events, line.at, Ending::Unfinished);
            self.plan.push((line.at, event));
        }
        true
    }

    fn progress(&mut self, line: &Line, events: &mut Events) {
        let text = line.text;
        let failures = [
            "Operation aborted",
            "Exiting on user",
            "Error: Transaction",
            "Error: Unable",
            "Error: Failed",
            "Error: GPG",
            "Transaction failed",
            "Failed to resolve the",
        ];
        if matches!(text, "Complete!" | "Complete.") || is_last_step(text) {
            let is_whole = (1..LONGEST_PLAN).contains(&self.plan.len());
            std::mem::take(self).plan.into_iter().for_each(|(at, event)| emit(events, at, event));
            if is_whole {
                emit(events, line.at, Ending::Resolved);
            }
        } else if starts_with_any(text, &failures) {
            *self = Dnf::default();
            emit(events, line.at, Ending::Unfinished);
        } else if text.starts_with("Nothing to do") || text.contains(" will only download ") {
            self.plan.clear();
        } else if text.starts_with("Transaction Summary") {
            self.summarised = true;
        } else if let Some(event) = already_there(text) {
            emit(events, line.at, event);
        }
    }
}

fn heading(text: &str) -> Option<Rows> {
    if text.eq_ignore_ascii_case("Installed Packages") {
        return Some(Rows::Present);
    }
    match text.strip_suffix(':')?.trim_start_matches("Dependency ").split(' ').next()? {
        "Installing" | "Upgrading" | "Updating" | "Downgrading" | "Reinstalling"
            if !text.contains(" repo") =>
        {
            Some(Rows::ToInstall)
        }
        "Removing" => Some(Rows::ToRemove),
        "Installed" | "Upgraded" | "Updated" | "Downgraded" => Some(Rows::Present),
        _ => None,
    }
}

/// `[12/12] Installing …`: the first releases of dnf 5 end with this, and no `Complete!`.
fn is_last_step(text: &str) -> bool {
    let step = || {
        let (counter, action) = text.strip_prefix('[')?.split_once("] ")?;
        let (done, all) = counter.split_once('/')?;
        let acts = starts_with_any(action, &["Installing ", "Upgrading ", "Removing ", "Erasing "]);
        Some(acts && done == all)
    };
    step() == Some(true)
}

/// `Package make-1:4.3-8.el9.x86_64 is already installed.`
fn already_there(text: &str) -> Option<Transaction> {
    let (name, rest) = text.strip_prefix("Package ")?.split_once(' ')?;
    rest.contains("already installed").then(|| full_name(name.trim_matches('"')))?
}

/// `name-epoch:version-release.arch`, or yum's `epoch:name-version-release.arch`
pub(super) fn full_name(word: &str) -> Option<Transaction> {
    let (name, version) = split_name(without_architecture(word)?)?;
    match name.split_once(':') {
        Some((epoch, name)) => package(name, &format!("{epoch}:{version}")),
        None => package(name, version),
    }
}

fn without_architecture(word: &str) -> Option<&str> {
    word.rsplit_once('.')
        .filter(|(_, architecture)| ARCHITECTURES.contains(architecture))
        .map(|(rest, _)| rest)
}

/// An epoch of 0 is printed by some versions of dnf, and means none.
fn package(name: &str, version: &str) -> Option<Transaction> {
    installed(name, version.strip_prefix("0:").unwrap_or(version))
}
