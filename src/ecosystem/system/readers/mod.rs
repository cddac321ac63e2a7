//! System package managers.

mod apk;
mod apt;
mod commands;
mod dnf;

use super::SYSTEM_PACKAGE;
use crate::extract::Reading;
use crate::model::Location;
use crate::model::transaction::{Entry, Transaction};
use crate::readers::Events;
use crate::readers::platform::{FAILS, GOES_ON};

pub const READING: Reading = Reading {
    readers: &[commands::READER, apt::READER, apk::READER, dnf::READER],
    verdicts: &[
        ("E: Unable to ", FAILS),
        ("E: Sub-process ", FAILS),
        ("E: Package '", FAILS),
        ("Failed to resolve the transaction:", FAILS),
        ("Reading package lists", GOES_ON),
        ("ERROR: unable to select packages", FAILS),
    ],
    ..Reading::NONE
};

/// Each line tells a part of a transaction, and is the citation for its packages.
fn emit(events: &mut Events, at: Location, part: impl Into<Transaction>) {
    let mut part = part.into();
    part.installed.iter_mut().chain(&mut part.removed).for_each(|entry| entry.at = at);
    events.install(at, SYSTEM_PACKAGE, part);
}

/// The package is there: just installed, there already, or listed.
fn installed(name: &str, version: &str) -> Option<Transaction> {
    let entry = || Entry::new(name, Some(version), Location::default());
    (is_name(name) && version.starts_with(|c: char| c.is_ascii_digit()) && !version.contains(' '))
        .then(|| Transaction { installed: vec![entry()], ..Transaction::default() })
}

fn removed(name: &str) -> Option<Transaction> {
    let entry = || Entry::new(name, None, Location::default());
    is_name(name).then(|| Transaction { removed: vec![entry()], ..Transaction::default() })
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte))
}

/// Splits `name-1.2-r0` before its version, which has the release after it.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let (at, _) = text.rmatch_indices('-').nth(1)?;
    Some((&text[..at], &text[at + 1..]))
}
