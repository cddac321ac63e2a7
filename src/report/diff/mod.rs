//! The reports of `diff`.

mod changes;
pub mod json;
mod next;

pub use next::NextStep;

use super::document::{Block, Document, Figure, Logs};
use super::{explanation, explanation::behaviour, releases};
use crate::diff::Diff;
use crate::explain::Explanation;
use crate::model::{KeyTools, ReleaseDates, Snapshot};

/// Everything that a report on two builds says.
pub struct Comparison<'a> {
    pub old: &'a Snapshot,
    pub new: &'a Snapshot,
    pub diff: &'a Diff,
    pub explanation: &'a Explanation,
    pub dates: Option<&'a ReleaseDates>,
    pub next: Option<&'a NextStep>,
}

impl<'a> Comparison<'a> {
    /// The answer first, then the lists.
    pub fn document(&self, key_tools: &KeyTools) -> Document<'a> {
        let &Comparison { old, new, explanation, dates, .. } = self;
        let subject = format!("{} → {}", old.name, new.name);
        let mut document = Document::new("diff", &subject, &explanation::headline(explanation));
        explanation::verdict(&mut document, self.logs(), explanation);
        self.next.iter().for_each(|next| next.lay_out(&mut document));
        let path = explanation.suspects.first().map(|suspect| Figure::Path(&suspect.path));
        for figure in path.into_iter().chain([Figure::Steps(&explanation.contrast.steps)]) {
            document.push(Block::Figure { figure, words: Vec::new() });
        }
        document.section("Key tools", "", changes::key_tools(self, key_tools));
        behaviour::differences(&mut document, self.logs(), explanation);
        changes::by_kind(&mut document, self, key_tools);
        dates.into_iter().for_each(|dates| releases::list(&mut document, dates));
        behaviour::printed_files(&mut document, self.logs(), &explanation.contrast);
        let closing = [changes::no_change(self), changes::not_compared(self)];
        if closing.iter().any(Option::is_some) {
            document.push(Block::Space);
        }
        closing.into_iter().flatten().for_each(|sentence| document.say(sentence));
        document
    }

    fn logs(&self) -> Logs<'a> {
        Logs::two(self.old, self.new)
    }
}
