//! The lines of a log that a citation unfolds to.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::model::Location;
use crate::report::document::Citation;
use crate::text::clip;

/// How many characters of a log line are shown.
const LINE_WIDTH: usize = 240;

impl Serialize for Citation<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let line = |(at, text): (Location, &str)| {
            let is_cited = at == self.at;
            let pieces = pieces(text, if is_cited { &self.subject } else { "" });
            json!({ "number": at.line, "is_cited": is_cited, "pieces": pieces })
        };
        let lines: Vec<Value> = self.build.lines_around(self.at).into_iter().map(line).collect();
        json!({ "label": self.label, "source": self.build.name, "lines": lines })
            .serialize(serializer)
    }
}

/// The text before a name, the name, and the rest.
/// An installer lists a hundred packages on one line, so a long line is cut around the one in question.
fn pieces(text: &str, name: &str) -> [String; 3] {
    let fold = |text: &str| text.to_ascii_lowercase().replace(['_', '.'], "-");
    let (folded, name) = (fold(text), fold(name));
    let is_whole_name = |at: &usize| {
        let (before, after) = (&folded[..*at], folded[at + name.len()..].trim_start_matches('-'));
        !name.is_empty()
            && (!before.ends_with(|c: char| c.is_alphanumeric() || c == '-')
                || before.ends_with("-d"))
            && !after.starts_with(char::is_alphabetic)
    };
    let found = folded.match_indices(&name).map(|(at, _)| at).find(is_whole_name);
    let Some(start) = found else {
        return [clip(text, LINE_WIDTH).into_owned(), String::new(), String::new()];
    };
    let end = text[start..].find(' ').map_or(text.len(), |length| start + length);
    let before = match text[..start].char_indices().nth_back(LINE_WIDTH / 4) {
        Some((cut, _)) => format!("…{}", &text[cut..start]),
        None => text[..start].to_owned(),
    };
    [
        before,
        clip(&text[start..end], LINE_WIDTH).into_owned(),
        clip(&text[end..], LINE_WIDTH / 2).into_owned(),
    ]
}
