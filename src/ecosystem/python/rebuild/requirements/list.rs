//! One list of requirements in one of the project's files, and how to change it in place.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use crate::bisect::{Constraint, Edit};
use crate::ecosystem::python::{PYTHON_PACKAGE, python_name};
use crate::lockfile::yaml;
use crate::text::pattern;

/// In the order in which a new entry is offered to them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Constraints,
    Requirements,
    /// The project's own `dependencies`.
    Runtime,
    /// An extra or a group that the build installs.
    Optional,
    /// The build may not read it.
    Unread,
    Build,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Lines,
    Toml,
    Yaml,
}

pub struct List {
    pub role: Role,
    pub file: Edit,
    form: Form,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub text: String,
    /// `None` where the file spells it in another way.
    range: Option<Range<usize>>,
}

impl List {
    /// A requirements file's lines, without comments and hashes.
    pub fn of_lines(file: Edit, role: Role) -> List {
        let line = pattern!(r"(?m)^[ \t]*([^#\s].*?)[ \t]*(?:[ \t]#.*|[ \t]--hash.*|\\)?\r?$");
        let entries = line.captures_iter(&file.text).filter_map(|found| found.get(1));
        let entries = entries.filter(|it| !it.as_str().starts_with("--hash"));
        let entries =
            entries.map(|it| Entry { text: it.as_str().to_owned(), range: Some(it.range()) });
        List { role, entries: entries.collect(), form: Form::Lines, file }
    }

    /// The array under these keys of a `pyproject.toml`.
    pub fn of_toml(file: &Edit, keys: &[&str], role: Role) -> Option<List> {
        let root = DeValue::Table(DeTable::parse(&file.text).ok()?.into_inner());
        let items = keys
            .iter()
            .try_fold(&root, |value, key| Some(value.get(*key)?.get_ref()))?
            .as_array()?;
        let entries = items.iter().filter_map(|item| {
            let (text, span) = (item.get_ref().as_str()?, item.span());
            let inside = span.start + 1..span.end - 1;
            Some(Entry {
                range: (file.text.get(inside.clone()) == Some(text)).then_some(inside),
                text: text.to_owned(),
            })
        });
        Some(List { role, entries: entries.collect(), form: Form::Toml, file: file.clone() })
    }

    /// The `pip:` list of an `environment.yml`.
    pub fn of_yaml(file: Edit) -> Option<List> {
        let scalars =
            yaml::scalars(&file.text).ok()?.into_iter().filter(|it| it.path == "dependencies.pip");
        let entries: Vec<Entry> =
            scalars.map(|it| Entry { range: it.item_in(&file.text), text: it.text }).collect();
        (!entries.is_empty()).then_some(List {
            role: Role::Requirements,
            entries,
            form: Form::Yaml,
            file,
        })
    }

    /// Whether a tool writes the file, or its hashes would no longer fit.
    pub fn is_generated(&self) -> bool {
        self.form == Form::Lines
            && pattern!("--hash|(?i-u:auto-?generated)").is_match(&self.file.text)
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| name_of(&entry.text).as_deref() == Some(name))
    }

    /// Whether one of its entries leaves no version that is known to work.
    pub fn excludes(&self, constraint: &Constraint) -> bool {
        self.entries.iter().filter_map(|it| parts(&it.text)).any(|[_, name, range, _]| {
            python_name(name) == constraint.name
                && PYTHON_PACKAGE.rules.excludes(range, &constraint.works)
        })
    }

    /// `None` where its entry is not plain, or it has several.
    pub fn with(&self, constraint: &Constraint) -> Option<Edit> {
        let (mut file, comment) = (self.file.clone(), constraint.comment());
        let own =
            self.entries.iter().filter(|it| name_of(&it.text).as_ref() == Some(&constraint.name));
        match (&Vec::from_iter(own)[..], self.form) {
            ([entry], _) => {
                file.replace(entry.range.clone()?, &constrained(&entry.text, constraint)?, &comment)
            }
            ([], Form::Lines) => file.add_line(file.text.len(), &constraint.to_string(), &comment),
            ([], Form::Yaml) => file.add_line(
                self.entries.last()?.range.clone()?.start,
                &format!("- {constraint}"),
                &comment,
            ),
            ([], Form::Toml) => {
                add_item(&mut file, self.entries.last()?.range.clone()?, constraint)
            }
            _ => return None,
        }
        Some(file)
    }
}

/// After the last string of an array, on a line of its own if that one has.
fn add_item(file: &mut Edit, last: Range<usize>, constraint: &Constraint) {
    let (quote, end) = (file.text[last.start - 1..last.start].to_owned(), last.end + 1);
    let item = format!("{quote}{constraint}{quote}");
    let is_first_on_line = file.text[file.line_start(last.start)..last.start - 1].trim().is_empty();
    match pattern!(r"\A[ \t]*(,?)[ \t]*(?:#.*)?\r?\n")
        .captures(&file.text[end..])
        .map(|it| it[1].to_owned())
    {
        Some(comma) if is_first_on_line => {
            file.add_line(last.start, &format!("{item}{comma}"), &constraint.comment());
            file.text.insert_str(end, if comma.is_empty() { "," } else { "" });
        }
        _ => file.replace(end..end, &format!(", {item}"), &constraint.comment()),
    }
}

/// All up to the range, the name, the range, and the marker.
fn parts(requirement: &str) -> Option<[&str; 4]> {
    let parts = pattern!(r"^(([A-Za-z0-9][\w.-]*)(?: *\[[^\]]*\])?) *([^;]*?)( *;.*|)$");
    Some(parts.captures(requirement)?.extract().1)
}

pub fn name_of(requirement: &str) -> Option<String> {
    parts(requirement).map(|[_, name, ..]| python_name(name))
}

/// `None` for another package's, and for one from an address.
pub fn constrained(requirement: &str, constraint: &Constraint) -> Option<String> {
    let [head, name, range, marker] = parts(requirement)?;
    let gap =
        if requirement[head.len()..].starts_with(' ') && !range.is_empty() { " " } else { "" };
    let admits = |clause: &str, version: &str| !PYTHON_PACKAGE.rules.excludes(clause, version);
    let merged = constraint.merged(range.trim_matches(['(', ')']), admits);
    (python_name(name) == constraint.name && !range.contains(['@', '/', '$']))
        .then(|| format!("{head}{gap}{merged}{marker}"))
}
