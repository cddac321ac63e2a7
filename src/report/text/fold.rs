//! Fits a page to a short screen, giving up the least important material first.

use super::{Piece, Screen};
use crate::report::Tone;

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

impl Screen {
    pub(super) fn fit(self, pieces: &[Piece]) -> Vec<String> {
        let even = |items| Fold { items, minor_items: items, has_asides: true };
        let whole = self.layout(pieces, even(usize::MAX));
        // The last row is the prompt's.
        let Some(height) = self.height.filter(|height| whole.rows.len() >= *height) else {
            return whole.rows;
        };
        let harder = [(3, true), (2, true), (3, false), (2, false), (1, false), (0, false)];
        let harder = harder.map(|(items, has_asides)| Fold { items, minor_items: 0, has_asides });
        let mut layout = whole;
        for fold in (3..=height).rev().map(even).chain(harder) {
            layout = self.layout(pieces, fold);
            if layout.rows.len() + usize::from(layout.is_abridged) < height {
                return layout.finish();
            }
        }
        let room = layout.answer.map_or(usize::MAX, |answer| answer.max(height.saturating_sub(2)));
        layout.is_abridged |= room < layout.rows.len();
        layout.rows.truncate(room);
        layout.finish()
    }

    fn layout(self, pieces: &[Piece], fold: Fold) -> Layout {
        let mut layout = Layout::default();
        let mut pieces = pieces.iter().peekable();
        let most = |is_minor| if is_minor { fold.minor_items } else { fold.items };
        let mut follows_bare_heading = false;
        while let Some(piece) = pieces.next() {
            let is_packed = std::mem::take(&mut follows_bare_heading);
            match piece {
                Piece::Line(line) => layout.push(line),
                Piece::Aside(line) if fold.has_asides => layout.push(line),
                Piece::Aside(_) => layout.is_abridged = true,
                Piece::EndOfAnswer => layout.answer = Some(layout.rows.len()),
                Piece::Heading(heading) => {
                    let mut heading = heading.clone();
                    if let Some(Piece::List(list)) = pieces.peek()
                        && most(list.is_minor) == 0
                        && list.len() > 0
                    {
                        heading += &Tone::Muted.of(format!("  … {} folded", list.len())).styled();
                        (layout.is_abridged, follows_bare_heading) = (true, true);
                        pieces.next();
                    }
                    let is_spaced = !(layout.rows.is_empty() || is_packed && follows_bare_heading);
                    layout.rows.extend(is_spaced.then(String::new));
                    layout.push(&self.wrapped(&heading));
                }
                Piece::List(list) => {
                    let shown = shown_of(list.len(), most(list.is_minor));
                    list.lines(shown, self).iter().for_each(|line| layout.push(line));
                    let hidden = list.len() - shown;
                    if hidden > 0 {
                        layout.remark(&format!("  … {hidden} more (--all shows them)"));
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

    fn remark(&mut self, text: &str) {
        self.push(&Tone::Muted.of(text).styled());
    }

    fn finish(mut self) -> Vec<String> {
        if self.is_abridged {
            self.remark("… folded to fit the screen (--all shows everything)");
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
    use crate::report::Screen;
    use crate::report::document::{Block, Card, Document, Form, Line, List};

    fn page(height: Option<usize>) -> String {
        let mut page = Document::default();
        let (title, remedy) = ("verdict".into(), Some("this".to_owned()));
        let reasons = vec!["the reason".into(), "a minor reason".into()];
        page.push(Block::Suspect(Card {
            is_likely: true,
            title,
            reasons,
            remedy,
            brief: None,
            has_evidence: true,
        }));
        page.push(Block::EndOfAnswer);
        for title in ["One", "Two", "Three", "Four"] {
            let name = |n| if n == 5 { "a-very-long-name".to_owned() } else { format!("p{n}") };
            let row = |n| Line { weight: (n == 9).into(), ..Line::row([name(n)], "1 → 2") };
            page.section(title, "", List::new(Form::Table(&[]), (0..10).map(row)));
        }
        anstream::adapter::strip_str(&page.text(Screen { width: Some(60), height })).to_string()
    }

    #[test]
    fn the_answer_stays_on_a_screen_of_any_height() {
        for height in 5..60 {
            let text = page(Some(height));
            assert!(text.lines().count() < height, "{height}:\n{text}");
            assert!(text.starts_with("  verdict\n") && text.contains("try: this"), "{text}");
            assert!(text == page(None) || text.contains("--all"), "{text}");
        }
        assert_eq!(page(None).lines().count(), 52);
    }

    #[test]
    fn a_folded_list_keeps_its_telling_rows_and_is_aligned_for_them() {
        let text = page(Some(29));
        assert!(text.contains("One\n  p0  1 → 2\n  p1  1 → 2\n  p9  1 → 2\n  … 7 more"), "{text}");
    }
}
