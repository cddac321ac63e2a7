//! The operating system and the processor.

use std::env::consts;

use crate::model::{Fact, Kind, Listing, Value};

/// The kernel is left out: a CI host moves it every week, whatever the image.
pub fn listing() -> Listing {
    let release = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    let name = release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME="));
    let os = name.map_or(consts::OS, |name| name.trim_matches('"'));
    let facts = [("os", os), ("architecture", consts::ARCH)];
    let facts = facts.map(|(name, text)| (name.to_owned(), Fact::new(Value::is(text), None)));
    Listing::partial(Kind::PLATFORM, facts)
}
