//! What `explain` says: the error, the suspects, what it compared with, and how to find out more.

pub mod json;

use super::diff::Comparison;
use super::document::{Block, Document, Logs, Tone};
use super::explanation;
use crate::explain::Conclusion;
use crate::model::{Origin, Outcome};

/// The answer for one build. The comparison's old side is its baseline.
pub struct Answer<'a>(pub Comparison<'a>);

impl<'a> Answer<'a> {
    pub fn document(&self) -> Document<'a> {
        let Comparison { old, new, explanation, .. } = self.0;
        let logs = if old.origin == Origin::Log { Logs::two(old, new) } else { Logs::one(new) };
        let headline = match self.without_failure() {
            Some(_) => Conclusion::NothingNew.title().to_owned(),
            None => explanation::headline(explanation),
        };
        let mut document = Document::new("explain", &new.name, &headline);
        explanation::verdict(&mut document, logs, explanation);
        document.push(Block::Space);
        let closing = self.without_failure().map_or_else(|| self.baseline(), str::to_owned);
        document.say(Tone::Muted.of(closing));
        self.0.next.iter().for_each(|next| next.lay_out(&mut document));
        document
    }

    /// Why there is nothing to explain, where no earlier log could show that either.
    fn without_failure(&self) -> Option<&'static str> {
        let Comparison { new, explanation, .. } = self.0;
        let is_silent = explanation.failure.is_none() && explanation.summary.is_none();
        (is_silent && explanation.suspects.is_empty()).then_some(match new.outcome {
            _ if new.origin != Origin::Log => "This is no log, so it shows no error to explain.",
            Outcome::Success => "The build passed, so there is no error to explain.",
            Outcome::Cancelled => "The build was cancelled, and shows no error to explain.",
            _ => "The log shows no error to explain. If it was cut short, give the whole.",
        })
    }

    /// One line on what the build was compared with.
    fn baseline(&self) -> String {
        let Comparison { old, diff, .. } = self.0;
        let changes = crate::text::count(diff.known().count(), "change");
        match old.origin {
            Origin::Nothing => "Compared with nothing.".to_owned(),
            Origin::Inferred { day, .. } => format!(
                "Compared with what the index would have given on {day}: {changes}, inferred and not seen."
            ),
            _ => format!("Compared with {}: {changes}, which `builddrift diff` lists.", old.name),
        }
    }
}
