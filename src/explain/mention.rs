//! Finds where a text names a thing that changed, and how plainly.

use super::candidate::Id;
use super::case::Case;
use crate::text::{lists, pattern};

/// Plainest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// As code or with a version: `PIL.Image`, `fmt::format`, `Sphinx v5.0`.
    Exact,
    /// In a sentence about versions or installing.
    Advice,
    /// As part of a longer name: `cython_sources`, `RemovedInSphinx80Warning`.
    Part,
    /// In any other sentence.
    Prose,
    /// Through one of its classes: `DataFrame`.
    Class,
}

#[derive(Debug, Clone)]
pub struct Mention {
    pub id: Id,
    pub form: Form,
    pub word: String,
    /// What follows the word in the text.
    pub rest: String,
}

const FILE_ENDINGS: &str = "txt md rst toml cfg ini yaml yml json xml html log lock csv sh js css \
    png db gz zip in";

/// Every mention in one line. Addresses, paths and Sphinx's closing `[tag]` name nothing.
pub fn find(case: &Case, line: &str) -> Vec<Mention> {
    let noise = pattern!(concat!(
        r#"[a-z]+://[^ ]+|[^ '"`(]*[/\\][^ '"`)]*[/\\][^ '"`)]*|<[a-z_][A-Za-z0-9_.]+ "#,
        r#"|\[[a-z_.]+\]$"#,
    ));
    let line = noise.replace_all(line, " ");
    let advises = pattern!(concat!(
        r"(?i-u:version|package|install|upgrad|downgrad|requires|removed|deprecat|support|compatib",
        r"|releas|no longer|renamed|moved|compiled)"
    ));
    let advises = advises.is_match(&line);
    let words = pattern!(r"[A-Za-z_](?:[A-Za-z0-9_.+-]*[A-Za-z0-9_+])?").find_iter(&line);
    let mut mentions: Vec<Mention> = Vec::new();
    // What to use instead is not what went.
    let advice = pattern!("(?-u:\\b)(?:[Uu]se|replaced by|in favou?r of) ")
        .find(&line)
        .map_or(line.len(), |found| found.start());
    for found in words {
        let word = Word { text: found.as_str(), rest: &line[found.end()..], advises };
        let is_file = word.text.rsplit_once('.').is_some_and(|(_, end)| {
            lists(FILE_ENDINGS, end) || case.is_listed(|words| words.file_endings, end)
        });
        if !is_file {
            let experts = || case.experts.iter();
            let named = match experts().find_map(|expert| expert.named(case, &word)) {
                Some(named) => vec![named],
                None => experts().flat_map(|expert| expert.hinted(case, &word)).collect(),
            };
            let (word, rest) = (word.text, word.rest);
            let mention = |(id, form)| Mention { id, form, word: word.into(), rest: rest.into() };
            let is_replacement = |(id, _): &(Id, Form)| {
                let is_another = mentions.first().is_some_and(|first| first.id != *id);
                found.start() > advice
                    && (is_another || experts().any(|expert| expert.is_built_in(word)))
            };
            let named: Vec<Mention> =
                named.into_iter().filter(|named| !is_replacement(named)).map(mention).collect();
            mentions.extend(named);
        }
    }
    mentions
}

/// A word of a message, in its sentence.
pub struct Word<'a> {
    pub text: &'a str,
    /// What follows it.
    pub rest: &'a str,
    /// Whether its sentence is about versions or installing.
    pub advises: bool,
}

impl Word<'_> {
    /// The name, and whether a version goes with it: `numpy-2.0`, `NumPy 2.0`, `pip<24.1`.
    pub fn without_version(&self) -> (&str, bool) {
        if let Some(version) = pattern!(r"-[0-9]+\.[0-9].*$").find(self.text) {
            return (&self.text[..version.start()], true);
        }
        let follows =
            pattern!(r#"^['"`]?(?: ?[<>=~!]=? ?[0-9]| \(?(?:version |v)?[0-9]+\.[0-9x])"#);
        // A bare number is a version only in a sentence about versions: `removed in Sphinx 8`.
        let is_major = self.advises
            && pattern!(r"^ v?[0-9]{1,2}(?:[.,)] |[.,)]?$| \(| or | and )").is_match(self.rest);
        (self.text, is_major || follows.is_match(self.rest))
    }
}
