//! A list that can show fewer items than it has.

use std::cmp::Reverse;

use textwrap::core::display_width;

use super::Screen;

/// Cells wider than this do not widen their column.
const WIDEST_COLUMN: usize = 44;

pub(super) enum Items {
    Text(Vec<String>),
    /// Never wrapped, as they are to be copied.
    Verbatim(Vec<String>),
    Rows(Vec<Vec<String>>),
}

pub struct List {
    items: Items,
    /// The items' indices, those that fold last coming first.
    order: Vec<usize>,
    pub(super) is_minor: bool,
}

impl List {
    pub(super) fn new(items: Items) -> Self {
        let length = match &items {
            Items::Text(lines) | Items::Verbatim(lines) => lines.len(),
            Items::Rows(rows) => rows.len(),
        };
        List { items, order: (0..length).collect(), is_minor: false }
    }

    pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        List::new(Items::Rows(rows.into_iter().collect()))
    }

    /// Makes the items of the highest rank the last to fold.
    pub fn keep_by<R: Ord>(mut self, rank: impl Fn(usize) -> R) -> Self {
        self.order.sort_by_key(|item| Reverse(rank(*item)));
        self
    }

    /// A minor list folds away before the others have fewer than three items.
    pub fn minor(self, is_minor: bool) -> Self {
        List { is_minor, ..self }
    }

    pub(super) fn len(&self) -> usize {
        self.order.len()
    }

    /// The lines of this many items, in the list's own order. Only they decide the columns' widths.
    pub(super) fn lines(&self, shown: usize, screen: Screen) -> Vec<String> {
        let mut kept: Vec<usize> = self.order.iter().copied().take(shown).collect();
        kept.sort_unstable();
        let kept = kept.into_iter();
        match &self.items {
            Items::Text(lines) => kept.map(|at| screen.wrapped(&lines[at])).collect(),
            Items::Verbatim(lines) => kept.map(|at| lines[at].clone()).collect(),
            Items::Rows(rows) => {
                let rows: Vec<&[String]> = kept.map(|at| rows[at].as_slice()).collect();
                aligned(&rows, screen).iter().map(|line| screen.wrapped(line)).collect()
            }
        }
    }
}

fn aligned(rows: &[&[String]], screen: Screen) -> Vec<String> {
    let widest = screen.width.map_or(WIDEST_COLUMN, |width| WIDEST_COLUMN.min(width * 2 / 5));
    let width_of = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column)).map(|cell| display_width(cell));
        // Only a column of empty cells has no width, and is left out.
        cells.map(|width| if width <= widest { width } else { 1 }).max().unwrap_or(1)
    };
    let widths: Vec<usize> =
        (0..rows.iter().map(|row| row.len()).max().unwrap_or(0)).map(width_of).collect();
    let pad = |(cell, width): (&String, &usize)| {
        format!("  {cell}{}", " ".repeat(width.saturating_sub(display_width(cell))))
    };
    let line = |row: &[String]| {
        row.iter().zip(&widths).filter(|(_, width)| **width > 0).map(pad).collect::<String>()
    };
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
}
