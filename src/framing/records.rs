//! Logs that are kept as one JSON object a line, as Docker's files and `journalctl -o json` are.

use std::io::{self, Read};

use serde::Deserialize;

use super::chunk::Count;
use super::envelope::Envelope;
use super::lines::{self, LONGEST_LINE};
use crate::text::literals::Literals;

#[derive(Deserialize)]
struct Record {
    #[serde(alias = "MESSAGE", alias = "message", alias = "textPayload")]
    log: String,
}

fn text_of(line: &[u8]) -> Option<String> {
    let is_object = line.starts_with(b"{");
    is_object.then(|| serde_json::from_slice::<Record>(line).ok().map(|record| record.log))?
}

/// The text of the first record, if the log starts with records.
pub fn first_text(head: &[u8]) -> Option<String> {
    let mut lines = head.split(|byte| *byte == b'\n');
    let first = text_of(lines.next()?)?;
    text_of(lines.next()?).and(Some(first))
}

/// Where the `first` text has a line end, one without it goes on in the next record.
pub fn read(
    log: impl Read,
    first: &str,
    literals: &Literals,
    envelope: &mut Envelope,
) -> io::Result<()> {
    let (mut count, mut held, mut last) = (Count::default(), String::new(), 0);
    lines::for_each(log, literals, |chunk| {
        chunk.each_line(&mut count, |line, _| {
            last = line.number;
            held += &text_of(line.text)
                .unwrap_or_else(|| format!("{}\n", String::from_utf8_lossy(line.text)));
            if held.ends_with('\n') || !first.ends_with('\n') || held.len() > LONGEST_LINE {
                let text = held.strip_suffix('\n').unwrap_or(&held);
                text.split('\n').for_each(|text| envelope.text(last, text));
                held.clear();
            }
        });
    })?;
    if !held.is_empty() {
        envelope.text(last, &held);
    }
    Ok(())
}
