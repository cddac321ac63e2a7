//! Release dates in the reports of `diff`.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::document::{Document, Form, Line, List, Phrase, Tone};
use crate::model::{Cutoff, DatedChange, DatedVersion, ReleaseDates};
use crate::text::clip;

const WIDEST_REASON: usize = 120;

/// `2024-06-16`, in UTC.
pub fn day(time: Timestamp) -> String {
    time.strftime("%F").to_string()
}

pub fn list(document: &mut Document, dates: &ReleaseDates) {
    if dates.changes.is_empty() {
        return;
    }
    document.heading("Release dates", Tone::Muted.of(format!("from {}", dates.index)));
    // What came out last is what a reader is looking for, and a folded list keeps its top.
    let mut changes: Vec<&DatedChange> = dates.changes.iter().collect();
    changes.sort_by_key(|it| std::cmp::Reverse(it.new.as_ref().and_then(|new| new.released)));
    let table = Form::Table(&["Name", "Old", "New", "Note"]);
    document.list(List::new(table, changes.into_iter().map(row)));
    if let Some(cutoff) = &dates.cutoff {
        recipe(document, cutoff);
    }
}

fn row<'a>(change: &DatedChange) -> Line<'a> {
    let dated = |side: &Option<DatedVersion>| match side {
        Some(DatedVersion { version, released: Some(time), .. }) => {
            format!("{version} ({})", day(*time)).into()
        }
        Some(undated) => Phrase::from(&undated.version),
        None => Tone::Muted.of("none"),
    };
    let yanked = change.versions().filter_map(|side| {
        let reason = side.yanked.as_ref()?.replace(['\n', '\t'], " ");
        let colon = if reason.is_empty() { "" } else { ": " };
        Some(Tone::Bad.of(format!(
            "{} is yanked{colon}{}",
            side.version,
            clip(&reason, WIDEST_REASON)
        )))
    });
    let between = (change.between_builds == Some(true))
        .then(|| Tone::Notable.of("released between the builds"));
    let cells =
        [(&change.name).into(), dated(&change.old), Phrase::from("→ ") + dated(&change.new)];
    Line::row(cells, Phrase::join(between.into_iter().chain(yanked), "; "))
}

fn recipe(document: &mut Document, Cutoff { time, is_build_start, already_out }: &Cutoff) {
    let when = if *is_build_start {
        "the old build started"
    } else {
        "the old build's newest package came out"
    };
    document.say(format!("  To resolve as when {when} (for pip, --uploaded-prior-to):"));
    let command = format!("  uv pip install --exclude-newer {time} …");
    document.list(List::essential(Form::Commands, [command]));
    if !already_out.is_empty() {
        let names = already_out.join(", ");
        document.say(format!("  That date does not rule out the new version of {names}."));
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
