//! The system's packages as a kind of fact.

use std::cmp::Ordering;

use crate::ecosystem::native::names;
use crate::model::{Change, Definition, Identity, Kind, Nature, Rules, version};

pub const SYSTEM_PACKAGE: Kind = Kind(&Definition {
    name: "system-package",
    title: "System packages",
    noun: "system package",
    order: 70,
    nature: Nature::Package,
    is_the_hosts: true,
    listing_command: Some("`dpkg -l` or its like"),
    rules: &Packages,
    ..Definition::PLAIN
});

/// They have no pin: apt, dnf and apk each spell one differently, and seldom keep old versions.
struct Packages;

impl Rules for Packages {
    fn order(&self, old: &str, new: &str) -> Option<Ordering> {
        version::by_scheme::<debversion::Version>(old, new)
    }
}

pub(super) fn identify(change: &Change, all: &[Change]) -> Option<Identity> {
    let name = &change.name;
    (change.kind == SYSTEM_PACKAGE)
        .then(|| names::of_toolchain_package(name, all).unwrap_or_else(|| names::of_library(name)))
}
