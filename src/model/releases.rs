//! When the versions of changed packages came out, as an index tells it.

use jiff::Timestamp;

use super::ChangeKind;

pub struct ReleaseDates {
    /// The index's URL, without credentials.
    pub index: String,
    /// One for each change of which the index lists either version.
    pub changes: Vec<DatedChange>,
    pub cutoff: Option<Cutoff>,
    /// What the index could not tell, in sentences.
    pub warnings: Vec<String>,
}

pub struct DatedChange {
    pub name: String,
    pub how: ChangeKind,
    pub old: Option<DatedVersion>,
    pub new: Option<DatedVersion>,
    /// Whether the new version came out after the old build started, where both times are known.
    pub between_builds: Option<bool>,
}

pub struct DatedVersion {
    pub version: String,
    pub is_listed: bool,
    pub released: Option<Timestamp>,
    /// The reason, which may be empty.
    pub yanked: Option<String>,
}

/// A time as of which an installer can resolve, to get the old versions again.
pub struct Cutoff {
    pub time: Timestamp,
    /// Otherwise it is just after the upload of the old build's newest package.
    pub is_build_start: bool,
    /// Upgraded packages whose new version was out by then, which the time alone does not hold back.
    pub already_out: Vec<String>,
}

impl DatedChange {
    pub fn versions(&self) -> impl Iterator<Item = &DatedVersion> {
        self.old.iter().chain(&self.new)
    }
}

/// When packages were released, by kind, name and version.
pub type ReleaseTimes = std::collections::BTreeMap<(super::Kind, String, String), Timestamp>;
