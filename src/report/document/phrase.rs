//! Words with their emphasis. Text between backticks is code.

use serde::Serialize;

use crate::model::Outcome;

/// Built by adding: `Tone::Good.of("pass") + ": " + headline`. It displays without emphasis.
#[derive(Clone, Default, Serialize)]
pub struct Phrase(pub Vec<Span>);

#[derive(Clone, Serialize)]
pub struct Span {
    pub text: String,
    pub tone: Tone,
    /// Whether it quotes a log at any length, so that text cuts it short.
    pub is_quote: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tone {
    Plain,
    Muted,
    Notable,
    Strong,
    Good,
    Bad,
}

impl Tone {
    pub fn of(self, text: impl Into<String>) -> Phrase {
        let span = Span { text: text.into(), tone: self, is_quote: false };
        Phrase(if span.text.is_empty() { vec![] } else { vec![span] })
    }

    pub fn quote(self, text: impl Into<String>) -> Phrase {
        Phrase(self.of(text).0.into_iter().map(|span| Span { is_quote: true, ..span }).collect())
    }
}

impl From<Outcome> for Phrase {
    fn from(outcome: Outcome) -> Self {
        let tone = match outcome {
            Outcome::Success => Tone::Good,
            Outcome::Failure => Tone::Bad,
            Outcome::Cancelled => Tone::Notable,
            Outcome::Unknown => Tone::Plain,
        };
        tone.of(outcome.word())
    }
}

impl Phrase {
    pub fn join(phrases: impl IntoIterator<Item = Phrase>, separator: &str) -> Phrase {
        phrases.into_iter().reduce(|all, next| all + separator + next).unwrap_or_default()
    }
}

impl<T: Into<String>> From<T> for Phrase {
    fn from(text: T) -> Self {
        Tone::Plain.of(text)
    }
}

impl<T: Into<Phrase>> std::ops::Add<T> for Phrase {
    type Output = Phrase;

    fn add(mut self, more: T) -> Phrase {
        self.0.extend(more.into().0);
        self
    }
}

impl std::fmt::Display for Phrase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|span| f.write_str(&span.text))
    }
}
