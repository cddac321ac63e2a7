//! Finds where a text names a thing that changed, and how plainly.

use super::candidate::{Id, Identity, toolchain};
use super::case::Case;
use super::knowledge::libraries::{self, OTHER_STEMS};
use super::knowledge::programs::PARTS;
use super::knowledge::python::{CLASSES, EVERYDAY_NAMES};
use super::knowledge::{keys_listing, lists};
use super::owner::is_standard;
use crate::ecosystem::native::CMAKE_PACKAGE;
use crate::ecosystem::python::python_name;
use crate::text::pattern;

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

const FILE_ENDINGS: &str = "py pyx txt md rst toml cfg ini yaml yml json xml html log lock csv \
    ninja cmake sh js css png db whl gz zip c cc cpp cu o in";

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
        let is_file = word.text.rsplit_once('.').is_some_and(|(_, end)| lists(FILE_ENDINGS, end));
        if !is_file {
            let named = (word.setting(case))
                .or_else(|| word.package(case))
                .or_else(|| word.native(case))
                .map_or_else(|| word.parts(case), |named| vec![named]);
            let (word, rest) = (word.text, word.rest);
            let mention = |(id, form)| Mention { id, form, word: word.into(), rest: rest.into() };
            let is_replacement = |(id, _): &(Id, Form)| {
                let is_another = mentions.first().is_some_and(|first| first.id != *id);
                found.start() > advice && (is_another || is_standard(word))
            };
            let named: Vec<Mention> =
                named.into_iter().filter(|named| !is_replacement(named)).map(mention).collect();
            mentions.extend(named);
        }
    }
    mentions
}

struct Word<'a> {
    text: &'a str,
    rest: &'a str,
    /// Whether its sentence is about versions or installing.
    advises: bool,
}

impl Word<'_> {
    /// An option or a GPU target.
    fn setting(&self, case: &Case) -> Option<(Id, Form)> {
        let target = self.text.replace("compute_", "sm_");
        let is_target = |name: &str| name.split(':').next() == Some(&target);
        let is_gpu = target.starts_with("gfx") || target.starts_with("sm_");
        let found = if is_gpu {
            let mut known = case.candidates.known();
            known.find(|(_, c)| matches!(&c.identity, Identity::Target(name) if is_target(name)))?.0
        } else {
            case.candidates
                .find(&Identity::Setting(self.text.to_owned()))
                .filter(|_| self.text.contains('_'))?
        };
        Some((found, Form::Exact))
    }

    /// A Python package or module.
    fn package(&self, case: &Case) -> Option<(Id, Form)> {
        let (name, versioned) = self.without_version();
        let is_dotted = name.contains('.');
        if is_dotted && is_standard(name) && case.owners.of_module(name).is_empty() {
            return Some((case.candidates.python()?, Form::Prose));
        }
        let id = case.supplier(name)?;
        let is_own_name = python_name(name) == case.candidate(id).change().name;
        let is_exception = name.ends_with("Error") || name.ends_with("Exception");
        let form = match () {
            () if is_exception => Form::Class,
            () if is_dotted || versioned || self.rest.starts_with("::") => Form::Exact,
            () if !is_own_name || lists(EVERYDAY_NAMES, &python_name(name)) => return None,
            () if self.advises => Form::Advice,
            () => Form::Prose,
        };
        Some((id, form))
    }

    /// A toolchain, program or native library.
    fn native(&self, case: &Case) -> Option<(Id, Form)> {
        let (name, versioned) = self.without_version();
        let lower = name.to_ascii_lowercase();
        if let Some(thing) = toolchain(if lower == "gnu" { "gcc" } else { &lower }) {
            let says_version = versioned || self.rest.starts_with(" version");
            // `C++ 17` is a standard, and no compiler.
            let id = case.candidates.find(&thing).filter(|_| says_version && lower != "c++")?;
            return Some((id, Form::Exact));
        }
        let head = lower.split(['_', '.']).next().unwrap_or_default();
        // `xmlError` and `gzFile` carry their library's name as C does.
        let prefix =
            name.find(|c: char| c.is_ascii_uppercase()).filter(|at| *at > 1).map(|at| &lower[..at]);
        let stems = [&lower, head, prefix.unwrap_or(head)].map(libraries::stem);
        let stems = [lower.clone()].into_iter().chain(stems);
        let is_code =
            head.len() < lower.len() || self.rest.starts_with("::") || self.rest.starts_with('/');
        let other_stems = keys_listing(OTHER_STEMS, head).filter(|_| is_code).map(str::to_owned);
        let id = other_stems.chain(stems).find_map(|stem| case.candidates.named(&stem))?;
        let candidate = case.candidate(id);
        // A system holds hundreds of packages that are named `file`, `make` or `less`.
        let is_distinct = candidate.is_of(CMAKE_PACKAGE)
            || candidate.changes.iter().any(|change| change.name.starts_with("lib"));
        let form = match () {
            () if versioned || (is_distinct && (is_code || prefix.is_some())) => Form::Exact,
            () if !is_distinct || lists("threads git", &lower) => return None,
            () if self.advises => Form::Advice,
            () => Form::Prose,
        };
        Some((id, form))
    }

    /// The packages that a longer name is made of, or that have a class of this name.
    fn parts(&self, case: &Case) -> Vec<(Id, Form)> {
        let class = self.text.split('.').next().unwrap_or_default();
        let is_code = class.len() < self.text.len() || self.rest.starts_with(['\'', '(']);
        let of_class = keys_listing(CLASSES, class).filter(|_| is_code);
        let mut found: Vec<(Id, Form)> =
            of_class.filter_map(|name| Some((case.candidates.named(name)?, Form::Class))).collect();
        let is_category = self.text.ends_with("Warning") || self.text.contains("Deprecated");
        let parts: Vec<&str> =
            pattern!("[A-Z]?[a-z]+").find_iter(class).map(|m| m.as_str()).collect();
        if parts.len() > 1 && case.owners.of_module(self.text).is_empty() {
            let is_engine =
                |name: &str| keys_listing(PARTS, name).next().is_some() && name != "cmake";
            let names = parts.iter().map(|part| part.to_ascii_lowercase());
            let distinct = names.filter(|name| {
                name.len() > 3 && (is_category || !lists(EVERYDAY_NAMES, name) || is_engine(name))
            });
            let packages = distinct.filter(|name| !case.owners.of_module(name).is_empty());
            found.extend(
                packages.filter_map(|name| Some((case.candidates.named(&name)?, Form::Part))),
            );
        }
        found
    }

    /// The name, and whether a version goes with it: `numpy-2.0`, `NumPy 2.0`, `pip<24.1`.
    fn without_version(&self) -> (&str, bool) {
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
