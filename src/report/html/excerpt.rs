//! The lines of a log that a statement unfolds to.

use std::ops::Range;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::marks;
use crate::model::Location;
use crate::report::document::{Citation, Line};
use crate::text::clip;

/// How many characters of a log line are shown, and of a longer one on each side of a mark.
const LINE_WIDTH: usize = 240;
const MARGIN: usize = 60;

impl Serialize for Line<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Line { cells, note, details, .. } = self;
        let claim = cells.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
        let citations: Value = self.citations.iter().map(|it| excerpt(it, &claim)).collect();
        json!({ "cells": cells, "note": note, "citations": citations, "details": details })
            .serialize(serializer)
    }
}

fn excerpt(Citation { label, build, at, subject }: &Citation, claim: &str) -> Value {
    let line = |(place, text): (Location, &str)| {
        let is_cited = place == *at;
        let marks = if is_cited { marks::find(text, subject, claim) } else { Vec::new() };
        json!({ "number": place.line, "is_cited": is_cited, "pieces": pieces(text, &marks) })
    };
    let lines: Value = build.lines_around(*at).into_iter().map(line).collect();
    json!({ "label": label, "source": build.name, "lines": lines })
}

/// The text in pieces, of which every second one is marked.
/// An installer lists a hundred packages on one line, so a long line is cut around its marks.
fn pieces(text: &str, marks: &[Range<usize>]) -> Vec<String> {
    if marks.is_empty() {
        return vec![clip(text, LINE_WIDTH).into_owned()];
    }
    let is_long = text.chars().nth(LINE_WIDTH).is_some();
    let shown = |gap: &str, head, tail| if is_long { elide(gap, head, tail) } else { gap.into() };
    let (mut pieces, mut end) = (Vec::new(), 0);
    for mark in marks {
        pieces.push(shown(&text[end..mark.start], if end == 0 { 0 } else { MARGIN }, MARGIN));
        pieces.push(clip(&text[mark.clone()], 2 * LINE_WIDTH).into_owned());
        end = mark.end;
    }
    pieces.push(shown(&text[end..], 2 * MARGIN, 0));
    pieces
}

/// So many characters from each end.
fn elide(text: &str, head: usize, tail: usize) -> String {
    let length = text.chars().count();
    if length <= head + tail + 1 {
        return text.to_owned();
    }
    text.chars().take(head).chain(['…']).chain(text.chars().skip(length - tail)).collect()
}
