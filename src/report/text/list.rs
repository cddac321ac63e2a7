//! A list that can show fewer items than it has.

use std::cmp::Reverse;

use textwrap::core::display_width;

use super::{Priority, Screen};

/// Cells wider than this do not widen their column.
const WIDEST_COLUMN: usize = 44;

pub(super) enum Items {
    Lines(Vec<String>),
    Rows(Vec<Vec<String>>),
}

pub(super) struct Foldable {
    items: Items,
    /// The items' indices, those that fold last coming first.
    order: Vec<usize>,
    /// A minor list folds away before the others have fewer than three items.
    pub(super) is_minor: bool,
}

impl Foldable {
    /// The heaviest items are the last to fold.
    pub(super) fn new(items: Items, weights: &[u8], priority: Priority) -> Self {
        let mut order: Vec<usize> = (0..weights.len()).collect();
        order.sort_by_key(|item| Reverse(weights[*item]));
        Foldable { items, order, is_minor: priority == Priority::Minor }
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
            Items::Lines(lines) => kept.map(|at| lines[at].clone()).collect(),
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
