//! Release dates in the reports of `diff`.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::page::{BAD, DIM, NOTICE, Page, styled};
use crate::model::{Cutoff, DatedChange, DatedVersion, ReleaseDates};
use crate::text::clip;

const WIDEST_REASON: usize = 120;

/// `2024-06-16`, in UTC.
pub fn day(time: Timestamp) -> String {
    time.strftime("%F").to_string()
}

pub fn text(page: &mut Page, dates: &ReleaseDates) {
    if dates.changes.is_empty() {
        return;
    }
    page.heading("Release dates", &styled(DIM, format!("from {}", dates.index)));
    // What came out last is what a reader is looking for, and a folded list keeps its top.
    let mut changes: Vec<&DatedChange> = dates.changes.iter().collect();
    changes.sort_by_key(|it| std::cmp::Reverse(it.new.as_ref().and_then(|new| new.released)));
    page.table(changes.into_iter().map(row));
    if let Some(cutoff) = &dates.cutoff {
        recipe(page, cutoff);
    }
}

/// [`text`] without colour, for the formats that quote it as a block.
pub fn plain(dates: &ReleaseDates) -> String {
    let mut page = Page::new(Default::default());
    text(&mut page, dates);
    anstream::adapter::strip_str(&page.finish()).to_string()
}

fn row(change: &DatedChange) -> Vec<String> {
    let dated = |side: &Option<DatedVersion>, lacking: &str| match side {
        Some(DatedVersion { version, released: Some(time), .. }) => {
            format!("{version} ({})", day(*time))
        }
        Some(undated) => undated.version.clone(),
        None => styled(DIM, lacking),
    };
    let yanked = change.versions().filter_map(|side| {
        let reason = side.yanked.as_ref()?.replace(['\n', '\t'], " ");
        let colon = if reason.is_empty() { "" } else { ": " };
        Some(styled(
            BAD,
            format!("{} is yanked{colon}{}", side.version, clip(&reason, WIDEST_REASON)),
        ))
    });
    let between = (change.between_builds == Some(true))
        .then(|| styled(NOTICE, "released between the builds"));
    let remarks: Vec<String> = between.into_iter().chain(yanked).collect();
    let new = format!("→ {}", dated(&change.new, "none"));
    vec![change.name.clone(), dated(&change.old, "none"), new, remarks.join("; ")]
}

fn recipe(page: &mut Page, Cutoff { time, is_build_start, already_out }: &Cutoff) {
    let when = if *is_build_start {
        "the old build started"
    } else {
        "the old build's newest package came out"
    };
    page.line(format!("  To resolve as when {when} (for pip, --uploaded-prior-to):"));
    page.verbatim(format!("    uv pip install --exclude-newer {time} …"));
    if !already_out.is_empty() {
        let names = already_out.join(", ");
        page.line(format!("  That date does not rule out the new version of {names}."));
    }
}

/// What the index of `--index-url` says of the changed Python packages.
#[derive(Serialize, JsonSchema)]
pub struct ReleasesJson {
    /// The index's URL, without credentials.
    index: String,
    /// The RFC 3339 time that recreates the old resolution.
    exclude_newer: Option<String>,
    /// Upgraded packages whose new version was out before `exclude_newer`.
    already_out: Vec<String>,
    packages: Vec<DatedChangeJson>,
    /// What the index could not tell.
    warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct DatedChangeJson {
    name: String,
    old: Option<DatedVersionJson>,
    new: Option<DatedVersionJson>,
    /// Whether the new version came out between the builds. `null` where a time is unknown.
    between_builds: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
struct DatedVersionJson {
    version: String,
    /// When its first file was uploaded, as an RFC 3339 time.
    released: Option<String>,
    /// `null` where the index does not list this version.
    yanked: Option<bool>,
    yanked_reason: Option<String>,
}

impl ReleasesJson {
    pub fn new(dates: &ReleaseDates) -> Self {
        let version = |side: &DatedVersion| DatedVersionJson {
            version: side.version.clone(),
            released: side.released.map(|time| time.to_string()),
            yanked: side.is_listed.then_some(side.yanked.is_some()),
            yanked_reason: side.yanked.clone().filter(|reason| !reason.is_empty()),
        };
        let package = |change: &DatedChange| DatedChangeJson {
            name: change.name.clone(),
            old: change.old.as_ref().map(version),
            new: change.new.as_ref().map(version),
            between_builds: change.between_builds,
        };
        ReleasesJson {
            index: dates.index.clone(),
            exclude_newer: dates.cutoff.as_ref().map(|cutoff| cutoff.time.to_string()),
            already_out: dates.cutoff.iter().flat_map(|it| it.already_out.clone()).collect(),
            packages: dates.changes.iter().map(package).collect(),
            warnings: dates.warnings.clone(),
        }
    }
}
