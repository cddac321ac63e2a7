//! Fits a page to a short screen, giving up the least important material first.

use super::{Block, DIM, Page, styled};

/// How much of a page is shown.
#[derive(Clone, Copy)]
struct Fold {
    /// The most items of a list, and of a minor one.
    items: usize,
    minor_items: usize,
    has_asides: bool,
}

/// A page's rows, at one fold.
#[derive(Default)]
struct Layout {
    rows: Vec<String>,
    /// How many rows the answer takes, if the page marks its end.
    answer: Option<usize>,
    /// Whether something is left out with no row of its own to say so.
    is_abridged: bool,
}

impl Page {
    pub(super) fn rows(&self) -> Vec<String> {
        let even = |items| Fold { items, minor_items: items, has_asides: true };
        let whole = self.layout(even(usize::MAX));
        // The last row is the prompt's.
        let Some(height) = self.screen.height.filter(|height| whole.rows.len() >= *height) else {
            return whole.rows;
        };
        let harder = [(3, true), (2, true), (3, false), (2, false), (1, false), (0, false)];
        let harder = harder.map(|(items, has_asides)| Fold { items, minor_items: 0, has_asides });
        let mut layout = whole;
        for fold in (3..=height).rev().map(even).chain(harder) {
            layout = self.layout(fold);
            if layout.rows.len() + usize::from(layout.is_abridged) < height {
                return layout.finish();
            }
        }
        let room = layout.answer.map_or(usize::MAX, |answer| answer.max(height.saturating_sub(2)));
        layout.is_abridged |= room < layout.rows.len();
        layout.rows.truncate(room);
        layout.finish()
    }

    fn layout(&self, fold: Fold) -> Layout {
        let mut layout = Layout::default();
        let mut blocks = self.blocks.iter().peekable();
        let most = |is_minor| if is_minor { fold.minor_items } else { fold.items };
        let mut follows_bare_heading = false;
        while let Some(block) = blocks.next() {
            let is_packed = std::mem::take(&mut follows_bare_heading);
            match block {
                Block::Line(line) => layout.push(line),
                Block::Aside(line) if fold.has_asides => layout.push(line),
                Block::Aside(_) => layout.is_abridged = true,
                Block::EndOfAnswer => layout.answer = Some(layout.rows.len()),
                Block::Heading(heading) => {
                    let mut heading = heading.clone();
                    if let Some(Block::List(list)) = blocks.peek()
                        && most(list.is_minor) == 0
                        && list.len() > 0
                    {
                        heading += &styled(DIM, format!("  … {} folded", list.len()));
                        (layout.is_abridged, follows_bare_heading) = (true, true);
                        blocks.next();
                    }
                    let is_spaced = !(layout.rows.is_empty() || is_packed && follows_bare_heading);
                    layout.rows.extend(is_spaced.then(String::new));
                    layout.push(&self.screen.wrapped(&heading));
                }
                Block::List(list) => {
                    let shown = shown_of(list.len(), most(list.is_minor));
                    list.lines(shown, self.screen).iter().for_each(|line| layout.push(line));
                    let hidden = list.len() - shown;
                    if hidden > 0 {
                        layout.push(&styled(DIM, format!("  … {hidden} more (--all shows them)")));
                    }
                }
            }
        }
        layout
    }
}

impl Layout {
    fn push(&mut self, text: &str) {
        self.rows.extend(text.split('\n').map(str::to_owned));
    }

    fn finish(mut self) -> Vec<String> {
        if self.is_abridged {
            self.push(&styled(DIM, "… folded to fit the screen (--all shows everything)"));
        }
        self.rows
    }
}

/// Folding away a single item would save no row.
fn shown_of(items: usize, most: usize) -> usize {
    if items > most.saturating_add(1) { most } else { items }
}

#[cfg(test)]
mod tests {
    use crate::report::page::{List, Page, Screen};

    fn page(height: Option<usize>) -> String {
        let mut page = Page::new(Screen { width: Some(60), height });
        page.line("verdict");
        page.aside("a minor reason");
        page.line("try: this");
        page.end_of_answer();
        for title in ["One", "Two", "Three", "Four"] {
            page.heading(title, "");
            let name = |n| if n == 5 { "a-very-long-name".to_owned() } else { format!("p{n}") };
            let rows = (0..10).map(|n| vec![name(n), "1 → 2".to_owned()]);
            page.add(List::table(rows).keep_by(|n| n == 9));
        }
        anstream::adapter::strip_str(&page.finish()).to_string()
    }

    #[test]
    fn the_answer_stays_on_a_screen_of_any_height() {
        for height in 4..60 {
            let text = page(Some(height));
            assert!(text.lines().count() < height, "{height}:\n{text}");
            assert!(text.starts_with("verdict\n") && text.contains("try: this"), "{text}");
            assert!(text == page(None) || text.contains("--all"), "{text}");
        }
        assert_eq!(page(None).lines().count(), 51);
    }

    #[test]
    fn a_folded_list_keeps_its_telling_rows_and_is_aligned_for_them() {
        let text = page(Some(28));
        assert!(text.contains("One\n  p0  1 → 2\n  p1  1 → 2\n  p9  1 → 2\n  … 7 more"), "{text}");
    }
}
