//! What a program that passes a log on writes before each line: `web-1 | `, `remote: `,
//! `box ci[412]: `, a line's number.
//!
//! A prefix is a start of one shape that most lines have, and behind
//! which stand lines that a reader or a framing knows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::envelope::gitlab_record;
use super::head::{Known, known};
use super::scan::{after_decimal, first_word};
use super::signal::Sink;
use super::stamps::unstamped;

const LONGEST_PREFIX: usize = 200;
const MOST_TOKENS: usize = 20;
const MOST_TRIED: usize = 8;
/// In a shape, any word that starts with a letter, and any that starts with a digit.
const NAME: u8 = b'a';
const NUMBER: u8 = b'0';
const COMPOSE: &[u8] = b"a|";
/// The shapes whose end is sure even where no line behind them is known by its start: Compose's,
/// journald's and that of `cat -n`.
const FAMILIAR: &[&[u8]] = &[COMPOSE, b"aa[0]:", b"0\t"];
/// Names that say how a line was written, and not by whom.
const LEVELS: &[&str] = &[
    "debug", "info", "notice", "warn", "warning", "error", "critical", "fatal", "stdout", "stderr",
    "out", "err",
];

pub struct Prefix {
    /// Its tokens, without the spaces between them.
    shape: Vec<u8>,
    /// The first name in it, on the lines that were known.
    names: BTreeSet<Vec<u8>>,
    /// How many of the spaces after it are its own.
    gap: usize,
    /// Whether all that readers know comes from one speaker, which is then the build itself.
    has_one_speaker: bool,
}

/// A line without its prefix.
pub struct Unprefixed<'a> {
    /// The container or host that printed it, in a log that has several.
    pub speaker: Option<&'a [u8]>,
    pub text: &'a [u8],
}

/// A line of the log's start, and who knows it as it stands.
type Sample<'a> = (&'a [u8], Option<Known>);

/// The known lines behind one shape.
#[derive(Default)]
struct Support<'a> {
    lines: usize,
    /// How many of them are a framing's, all of whose lines may start alike.
    framed: usize,
    names: BTreeSet<&'a [u8]>,
    first_words: BTreeSet<&'a [u8]>,
}

impl Prefix {
    pub fn of(lines: &[Vec<u8>], sink: &dyn Sink) -> Option<Prefix> {
        let texts =
            lines.iter().map(|line| gitlab_record(line).map_or(&line[..], |(.., text)| text));
        let lines: Vec<Sample> = texts
            .filter(|line| !unstamped(line).trim_ascii().is_empty())
            .map(|line| (line, known(line, sink)))
            .collect();
        let unknown = lines.iter().filter(|(_, known)| known.is_none()).map(|(line, _)| *line);
        let mut shapes = Vec::from_iter(shapes_before_known_text(unknown, sink));
        shapes.sort_by_key(|(shape, support)| (Reverse(support.lines), shape.len()));
        let prefixes = shapes.into_iter().take(MOST_TRIED).filter_map(|(shape, support)| {
            let (prefix, covered) = Prefix::tried(shape, &support, &lines, sink)?;
            Some((prefix, (covered, support.lines)))
        });
        prefixes.min_by_key(|(_, merit)| Reverse(*merit)).map(|(prefix, _)| prefix)
    }

    /// The prefix of this shape and how many lines have it, if the log bears it out.
    fn tried(
        shape: Vec<u8>,
        support: &Support,
        lines: &[Sample],
        sink: &dyn Sink,
    ) -> Option<(Prefix, usize)> {
        let names = support.names.iter().map(|name| name.to_vec()).collect();
        let mut prefix = Prefix { shape, names, gap: 0, has_one_speaker: false };
        let (with, without): (Vec<Sample>, Vec<Sample>) =
            lines.iter().partition(|(line, _)| prefix.split(line).is_some());
        let is_read_without = without.iter().any(|(_, known)| *known == Some(Known::ToReader));
        // Compose prints the builds of its images first, with no prefix.
        let is_common =
            with.len() >= without.len() || (prefix.shape == COMPOSE && !is_read_without);
        let is_shown = support.first_words.len() >= 2
            || support.framed >= 2
            || (with.len() >= 3 && without.len() <= 1 && !prefix.could_be_prose());
        // A tool may write a prefix of its own, which its reader then looks for.
        let is_needed = |line: &[u8]| {
            let (hits, rest) =
                (sink.literals().all(line), prefix.split(line).map_or(line, |it| it.text));
            !FAMILIAR.contains(&&prefix.shape[..])
                && hits.owners != 0
                && hits.span.start < line.len() - rest.len()
        };
        let lost = with.iter().filter(|(line, known)| known.is_some() || is_needed(line));
        let is_gain = support.lines > lost.count();
        // Jenkins says which labels are those of its branches.
        let is_jenkins = with.iter().any(|(line, _)| unstamped(line).starts_with(b"[Pipeline] "));

        let texts = with.iter().filter_map(|(line, _)| prefix.split(line)).map(|line| line.text);
        prefix.gap = texts.filter_map(|text| text.iter().position(|byte| *byte != b' ')).min()?;
        prefix.has_one_speaker = prefix.names.len() == 1 && !is_read_without;
        (is_common && is_shown && is_gain && !is_jenkins).then_some((prefix, with.len()))
    }

    pub fn split<'a>(&self, line: &'a [u8]) -> Option<Unprefixed<'a>> {
        let text = unstamped(line);
        let (mut tokens, mut name, mut end) = (tokens(text), None, 0);
        for wanted in &self.shape {
            let (_, place) = tokens.next().filter(|(class, _)| class == wanted)?;
            end = place.end;
            if *wanted == NAME {
                name.get_or_insert(&text[place]);
            }
        }
        let name = name.filter(|name| !is_level(name));
        let is_stranger = name.is_some_and(|name| !self.names.contains(name));
        if is_stranger && self.could_be_prose() {
            return None;
        }
        let has_speakers =
            matches!(self.shape[..], [NAME, b'|' | b':' | b'>'] | [b'[', NAME, b']']);
        let speaker =
            if has_speakers && (is_stranger || !self.has_one_speaker) { name } else { None };
        let gap = text[end..].iter().take(self.gap).take_while(|byte| **byte == b' ').count();
        Some(Unprefixed { speaker, text: &text[end + gap..] })
    }

    /// Any sentence starts with a word, so such a prefix holds only for the words that were seen.
    fn could_be_prose(&self) -> bool {
        self.shape.iter().all(|class| *class == NAME)
            || matches!(self.shape[..], [NAME, b':' | b'>'])
    }
}

fn shapes_before_known_text<'a>(
    lines: impl Iterator<Item = &'a [u8]>,
    sink: &dyn Sink,
) -> BTreeMap<Vec<u8>, Support<'a>> {
    let (mut shapes, mut shape) = (BTreeMap::<_, Support>::new(), Vec::new());
    let holds_literal = |text: &[u8]| sink.literals().all(text).owners != 0;
    for text in lines.map(unstamped) {
        shape.clear();
        let mut name = None;
        for (class, place) in tokens(text).take(MOST_TOKENS) {
            shape.push(class);
            if class == NAME {
                name.get_or_insert(&text[place.clone()]);
            }
            let (start, rest) = text.split_at(place.end);
            if !(rest.starts_with(b" ") || b":]|\t".contains(&class)) || !is_possible(&shape) {
                continue;
            }
            let rest = rest.trim_ascii_start();
            let known = known_start(rest, sink);
            let is_read_within = FAMILIAR.contains(&&shape[..]) && holds_literal(rest);
            // A reader that looks for something in the start would miss it.
            if (known.is_some() || is_read_within) && (shape.len() <= 2 || !holds_literal(start)) {
                let support = shapes.entry(shape.clone()).or_default();
                support.lines += 1;
                support.framed += usize::from(known == Some(Known::ToFraming));
                support.names.extend(name);
                support.first_words.extend(known.and(Some(first_word(rest))));
            }
        }
    }
    shapes
}

/// A sign alone is a bullet or a comment, three words in a row or `name: word` are a sentence, and a longer
/// start with `name>` is a prompt.
fn is_possible(shape: &[u8]) -> bool {
    (shape.contains(&NAME) || shape.contains(&NUMBER) || shape == b"|")
        && !shape.ends_with(&[NAME; 3])
        && !matches!(shape, [NAME, b':', NAME, ..] if shape.ends_with(&[NAME]))
        && (shape == [NAME, b'>']
            || !shape.windows(2).any(|pair| matches!(pair, [NAME | b']', b'>'])))
}

/// Compilers write a file and a line before `error: `, and those are no prefix.
fn known_start(text: &[u8], sink: &dyn Sink) -> Option<Known> {
    let word = first_word(text);
    let label = word.split(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or(word);
    let is_message = word.ends_with(b":") || word.len() == text.len() || is_level(label);
    // A table has numbers that look like BuildKit's seconds.
    if is_message || after_decimal(text).is_some_and(|rest| rest.starts_with(b" ")) {
        None
    } else {
        known(text, sink)
    }
}

fn is_level(name: &[u8]) -> bool {
    LEVELS.iter().any(|level| name.eq_ignore_ascii_case(level.as_bytes()))
}

/// The words and signs that `text` starts with, each with its class and its place.
fn tokens(text: &[u8]) -> impl Iterator<Item = (u8, Range<usize>)> {
    let text = &text[..text.len().min(LONGEST_PREFIX)];
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._-/+@".contains(byte);
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].iter().position(|byte| *byte != b' ')?;
        end = start + text[start..].iter().take_while(is_in_word).count().max(1);
        let class = match text[start..end].iter().find(|byte| byte.is_ascii_alphanumeric()) {
            Some(b'0'..=b'9') => NUMBER,
            Some(_) => NAME,
            None => text[start],
        };
        Some((class, start..end))
    })
}
