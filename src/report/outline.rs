//! The lists of a report, apart from any format: text and HTML lay out the same parts.

use crate::model::{Location, Snapshot};
use crate::report::page::{self, List, Page};
use crate::text::base_name;

/// A titled list.
pub struct Part<'a> {
    pub title: String,
    pub summary: String,
    pub rows: Vec<Row<'a>>,
    /// Whether it is the answer, which a short screen must not fold.
    pub is_essential: bool,
    /// Whether it is the first to fold.
    pub is_minor: bool,
}

#[derive(Default)]
pub struct Row<'a> {
    pub name: String,
    pub value: String,
    pub note: String,
    pub tone: Tone,
    /// Of rows with one tone, the heavier are the last to fold.
    pub weight: u8,
    pub citations: Vec<Citation<'a>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tone {
    #[default]
    Plain,
    Muted,
    Notable,
}

/// A line of a build, and how a report refers to it.
#[derive(Clone)]
pub struct Citation<'a> {
    pub label: String,
    pub build: &'a Snapshot,
    pub at: Location,
}

impl<'a> Part<'a> {
    pub fn new(title: impl Into<String>, summary: impl Into<String>, rows: Vec<Row<'a>>) -> Self {
        Part {
            title: title.into(),
            summary: summary.into(),
            rows,
            is_essential: false,
            is_minor: false,
        }
    }

    pub fn write(&self, page: &mut Page) {
        page.heading(&self.title, &self.summary);
        let rows = self.rows.iter().map(|row| {
            let value = match row.tone {
                Tone::Plain => row.value.clone(),
                Tone::Muted => page::styled(page::DIM, &row.value),
                Tone::Notable => page::styled(page::NOTICE, &row.value),
            };
            let labels: Vec<&str> =
                row.citations.iter().map(|citation| citation.label.as_str()).collect();
            vec![
                row.name.clone(),
                value,
                page::styled(page::DIM, labels.join(" ")),
                row.note.clone(),
            ]
        });
        if self.is_essential {
            return page.whole_table(rows);
        }
        let rank = |at: usize| (self.rows[at].tone == Tone::Notable, self.rows[at].weight);
        page.add(List::table(rows).keep_by(rank).minor(self.is_minor));
    }
}

impl<'a> Citation<'a> {
    /// `line 91`, in a report on one build.
    pub fn within(build: &'a Snapshot, at: Option<Location>) -> Vec<Self> {
        at.map(|at| Citation { label: build.cite_within(at), build, at }).into_iter().collect()
    }

    /// `old.log:88 new.log:91`, in a report on two.
    pub fn pair(old: &'a Snapshot, new: &'a Snapshot, lines: [Option<Location>; 2]) -> Vec<Self> {
        let cite = |((side, build), at): ((&str, &'a Snapshot), Option<Location>)| {
            let at = at?;
            let file = build.files.get(at.file).map(|file| format!("/{file}")).unwrap_or_default();
            Some(Citation { label: format!("{side}{file}:{}", at.line), build, at })
        };
        let sides = file_names(old, new).unwrap_or(["old", "new"]);
        sides.into_iter().zip([old, new]).zip(lines).filter_map(cite).collect()
    }
}

/// The two builds' file names, if they are short and tell them apart.
pub fn file_names<'a>(old: &'a Snapshot, new: &'a Snapshot) -> Option<[&'a str; 2]> {
    const LONGEST: usize = 14;
    let names = [old, new].map(|build| base_name(build.name.trim_end_matches('/')));
    (names[0] != names[1] && names.iter().all(|name| name.len() <= LONGEST && !name.contains(' ')))
        .then_some(names)
}
