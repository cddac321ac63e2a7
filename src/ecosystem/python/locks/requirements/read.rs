//! Reads pinned requirements, as pip-compile, `uv pip compile` and `pip freeze` write them.

use super::line::Line;
use crate::ecosystem::python::locks::comments::read_comment;
use crate::ecosystem::python::locks::pin::is_range;
use crate::ecosystem::python::{PYTHON_PACKAGE, python_name};
use crate::lockfile::{Format, Head, Mistake, ReadError, add_alternative, inventory, sole_section};
use crate::model::{
    Coverage, Fact, PackageSource, Requirement, Requirer, Section, Snapshot, Value,
};

pub const FORMAT: Format = Format { recognises, read };

/// A line with its continuations joined and its comment split off.
struct Logical<'a> {
    number: usize,
    code: String,
    comment: &'a str,
}

fn logical_lines(text: &str) -> impl Iterator<Item = Logical<'_>> {
    let mut lines = text.lines().zip(1..);
    std::iter::from_fn(move || {
        let (mut line, number) = lines.next()?;
        let mut code = String::new();
        loop {
            let starts_comment = |at: &usize| *at == 0 || line[..*at].ends_with([' ', '\t']);
            let end = line.match_indices('#').map(|(at, _)| at).find(starts_comment);
            let (before, comment) = line.split_at(end.unwrap_or(line.len()));
            let continued = before.trim_end().strip_suffix('\\');
            code.push_str(continued.unwrap_or(before));
            match continued.and_then(|_| lines.next()) {
                Some((next, _)) => line = next,
                None => {
                    let comment = comment.trim_start_matches('#').trim();
                    return Some(Logical { number, code: code.trim().to_owned(), comment });
                }
            }
        }
    })
}

fn recognises(&Head { name, text }: &Head) -> bool {
    let is_named = (name.contains("requirements") || name.contains("constraints"))
        && (name.ends_with(".txt") || name.ends_with(".in"));
    let (mut pins, mut bare_names) = (0, 0);
    for logical in logical_lines(text).filter(|logical| !logical.code.is_empty()) {
        match Line::parse(&logical.code) {
            None => return is_named && pins > 0,
            Some(Line::Package(wanted)) if !wanted.specifier.is_empty() => pins += 1,
            Some(Line::Package(wanted)) if matches!(wanted.source, PackageSource::Url(_)) => {
                pins += 1;
            }
            // Any word on a line of its own is a valid requirement.
            Some(Line::Package(wanted)) if wanted.specifier.is_empty() => bare_names += 1,
            // So is any path.
            Some(Line::Other | Line::Path) if !logical.code.starts_with(['-', '.']) => {
                bare_names += 1
            }
            Some(_) => {}
        }
    }
    is_named || pins > bare_names
}

fn read(text: &str) -> Result<Snapshot, ReadError> {
    let mut section = sole_section(PYTHON_PACKAGE, Coverage::Complete);
    let mut cuts = Vec::new();
    let mut via = Via::default();
    for Logical { number, code, comment } in logical_lines(text) {
        read_comment(&mut section, comment);
        if code.is_empty() {
            via.read(&mut section, comment);
            continue;
        }
        let line = Line::parse(&code).ok_or_else(|| Mistake {
            line: number,
            column: 1,
            message: format!("`{code}` is no requirement"),
        })?;
        if let Line::Include(file) = line
            && cuts.is_empty()
        {
            cuts.push(format!("the files that it includes, such as {file}, are not read"));
        }
        add_line(&mut section, &line);
        via = Via::default();
        if let Line::Package(wanted) = line {
            via.package = Some(python_name(wanted.name));
            via.read(&mut section, comment);
        }
    }
    let is_pinned = |fact: &Fact| {
        fact.value.stated().is_some() || matches!(fact.package.source, PackageSource::Url(_))
    };
    if !section.facts.values().any(is_pinned) {
        let instead = "the output of `pip freeze`, `pip-compile` or `uv pip compile`";
        return Err(ReadError::NothingPinned { instead });
    }
    Ok(Snapshot { cuts, ..inventory(&[PYTHON_PACKAGE], [section]) })
}

/// Adds what a line says, and notes what it means for the names that the file lacks.
pub fn add_line(section: &mut Section, line: &Line) {
    match line {
        Line::Package(wanted) => {
            // A file with a loose requirement was not compiled, so it omits what its packages need.
            if wanted.version().is_none() && wanted.source == PackageSource::Index {
                section.coverage = Coverage::Partial;
            } else if wanted.is_conditional && section.coverage == Coverage::Complete {
                section.coverage = Coverage::Superset;
            }
            let fact = wanted.fact();
            // pip meets every line that names a package.
            if !wanted.is_conditional
                && let Some(known) = section.facts.get_mut(&python_name(wanted.name))
                && let Some((first, second)) = known.value.text().zip(fact.value.text())
            {
                match (is_range(first), is_range(second)) {
                    (true, true) => return known.value = Value::Is(format!("{first},{second}")),
                    (true, false) => return *known = fact,
                    (false, true) => return,
                    (false, false) => {}
                }
            }
            add_alternative(section, wanted.name, fact);
        }
        // What these install has no name here, so a package that the file lacks may be among it.
        Line::Include(_) | Line::Unnamed => section.coverage = Coverage::Partial,
        Line::Path => section.lists_paths = true,
        Line::Other => {}
    }
}

/// The packages that a line of a `# via` comment names, on that line or one to a line below it.
fn requirers(comment: &str) -> impl Iterator<Item = Requirement> {
    let names = comment.split(", ").map(|name| name.split(" (").next().unwrap_or(name));
    names.filter(|name| !name.is_empty() && !name.contains(' ')).map(|name| Requirement {
        by: Requirer::Package(python_name(name)),
        specifier: String::new(),
        at: None,
    })
}

/// Follows the `# via` comments that belong to the last requirement.
#[derive(Default)]
struct Via {
    package: Option<String>,
    is_open: bool,
}

impl Via {
    fn read(&mut self, section: &mut Section, comment: &str) {
        let names = comment.strip_prefix("via ").or(self.is_open.then_some(comment));
        self.is_open = comment == "via" || (self.is_open && !comment.is_empty());
        let fact = self.package.as_ref().and_then(|name| section.facts.get_mut(name));
        if let (Some(fact), Some(names)) = (fact, names) {
            fact.package.required_by.extend(requirers(names));
        }
    }
}
