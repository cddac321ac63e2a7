//! The lists of a report, apart from any format: text and HTML lay out the same parts.

use crate::report::page::{self, Page};
use crate::snapshot::{Location, Snapshot};

/// A titled list.
pub struct Part<'a> {
    pub title: String,
    pub summary: String,
    pub rows: Vec<Row<'a>>,
    /// Whether it is the answer, which a short screen must not fold.
    pub is_essential: bool,
}

#[derive(Default)]
pub struct Row<'a> {
    pub name: String,
    pub value: String,
    pub note: String,
    pub tone: Tone,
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
        Part { title: title.into(), summary: summary.into(), rows, is_essential: false }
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
        if self.is_essential { page.whole_table(rows) } else { page.table(rows) }
    }
}

impl<'a> Citation<'a> {
    /// `line 91`, in a report on one build.
    pub fn within(build: &'a Snapshot, at: Option<Location>) -> Vec<Self> {
        at.map(|at| Citation { label: build.cite_within(at), build, at }).into_iter().collect()
    }

    /// `new:91`, in a report on two.
    pub fn of_side(side: &str, build: &'a Snapshot, at: Option<Location>) -> Option<Self> {
        let at = at?;
        let file = build.files.get(at.file).map(|file| format!("/{file}")).unwrap_or_default();
        Some(Citation { label: format!("{side}{file}:{}", at.line), build, at })
    }
}
