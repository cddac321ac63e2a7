//! Whether a build has something that is required of it.

use super::{Coverage, Location, Section, Value};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    Yes,
    /// What the build has instead, in a few words, and the line that shows it.
    No(String, Option<Location>),
    Unknown,
}

impl Answer {
    /// Whether a section has a name switched on. Case does not matter.
    pub(super) fn of_switch(section: &Section, wanted: &str) -> Answer {
        let name = section.kind.rules.normalise(wanted);
        let alike = || section.facts.iter().find(|(it, _)| it.eq_ignore_ascii_case(&name));
        let Some((_, fact)) = section.facts.get_key_value(&name).or_else(alike) else {
            return Answer::unlisted(section, "missing".to_owned());
        };
        match &fact.value {
            Value::Present => Answer::Yes,
            Value::Is(state) if state.eq_ignore_ascii_case("on") => Answer::Yes,
            Value::Is(state) if state.eq_ignore_ascii_case("off") => {
                Answer::No("off".to_owned(), fact.at)
            }
            Value::Absent => Answer::No("missing".to_owned(), fact.at),
            Value::Is(_) | Value::OneOf(_) => Answer::Unknown,
        }
    }

    /// For what a section does not list: only a whole list says no.
    pub fn unlisted(section: &Section, instead: String) -> Answer {
        match section.coverage {
            Coverage::Partial => Answer::Unknown,
            Coverage::Complete | Coverage::Superset => {
                Answer::No(instead, section.trail.open_list_end)
            }
        }
    }
}
