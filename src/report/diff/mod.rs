//! The reports of `diff`.

mod changes;
pub mod json;
mod next;
mod unchanged;

pub use next::NextStep;

use super::document::{Block, Document, Figure, Logs, Tone};
use super::{explanation, explanation::behaviour, gaps, releases};
use crate::diff::Diff;
use crate::explain::{Conclusion, Explanation, Strength};
use crate::model::{Gap, KeyTools, ReleaseDates, Role, Section, Snapshot};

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
        self.hints().into_iter().for_each(|hint| document.say(Tone::Notable.of(hint)));
        self.next.iter().for_each(|next| next.lay_out(&mut document));
        let first = explanation.suspects.first().filter(|suspect| suspect.has(Strength::Weak));
        let path = first.map(|suspect| Figure::Path(&suspect.path));
        for figure in path.into_iter().chain([Figure::Steps(&explanation.contrast.steps)]) {
            document.push(Block::Figure { figure, words: Vec::new() });
        }
        document.section("Key tools", "", changes::key_tools(self, key_tools));
        behaviour::differences(&mut document, self.logs(), explanation);
        changes::by_kind(&mut document, self, key_tools);
        dates.into_iter().for_each(|dates| releases::list(&mut document, dates));
        document.on_page(unchanged::packages(self), Document::default());
        behaviour::printed_files(&mut document, self.logs(), &explanation.contrast);
        let closing = [changes::no_change(self), changes::not_compared(self)];
        if closing.iter().any(Option::is_some) {
            document.push(Block::Space);
        }
        closing.into_iter().flatten().for_each(|sentence| document.say(sentence));
        document
    }

    /// With no likely cause, the change may be one that an installer kept to itself.
    fn hints(&self) -> Vec<String> {
        let is_hidden = |section: &Section| {
            self.explanation.conclusion != Conclusion::LikelyCause
                && section.role == Role::Main
                && section.kind.fills_environment
                && matches!(section.gap, Some(Gap::Quiet | Gap::Mixed))
        };
        let mut hints = [self.old, self.new].map(|build| gaps::hints(build, is_hidden)).concat();
        hints.dedup();
        hints
    }

    fn logs(&self) -> Logs<'a> {
        Logs::two(self.old, self.new)
    }
}
