//! The project's `environment.yml`: what it asks for, and where a constraint goes in it.

use std::path::{Path, PathBuf};

use super::records::admits;
use crate::bisect::{Constraint, Edit, Placement};
use crate::lockfile::yaml::{self, Scalar};
use crate::text::pattern;

pub struct File {
    edit: Edit,
    scalars: Vec<Scalar>,
}

impl File {
    pub fn open(folder: &Path, placement: &Placement) -> Option<File> {
        let edit =
            yaml::ENVIRONMENT_FILES.iter().find_map(|name| placement.open(&folder.join(name)))?;
        Some(File { scalars: yaml::scalars(&edit.text).ok()?, edit })
    }

    pub fn path(&self) -> &PathBuf {
        &self.edit.path
    }

    fn under(&self, path: &str) -> impl DoubleEndedIterator<Item = &Scalar> {
        let is_word =
            |it: &&Scalar| it.text.starts_with(|c: char| c.is_alphanumeric() || "_./".contains(c));
        self.scalars.iter().filter(move |it| it.path == path).filter(is_word)
    }

    pub fn channels(&self) -> impl Iterator<Item = String> {
        self.under("channels").map(|it| it.text.clone()).filter(|it| it != "nodefaults")
    }

    /// Its packages, as they would be with these constraints written in.
    pub fn specs(&self, constraints: &[&Constraint]) -> Vec<String> {
        let bound = |spec: &str| constraints.iter().find_map(|it| constrained(spec, it));
        self.under("dependencies").map(|it| bound(&it.text).unwrap_or(it.text.clone())).collect()
    }

    /// `None` where its entry, or the list, is not plain.
    pub fn with(self, constraint: &Constraint) -> Option<Edit> {
        let (mut edit, comment) = (self.edit.clone(), constraint.comment());
        let own = self
            .under("dependencies")
            .filter(|it| parts(&it.text).is_some_and(|it| it[1] == constraint.name));
        match Vec::from_iter(own)[..] {
            [entry] => edit.replace(
                entry.item_in(&edit.text)?,
                &constrained(&entry.text, constraint)?,
                &comment,
            ),
            [] => {
                let last = self.under("dependencies").next_back()?.item_in(&edit.text)?;
                edit.add_line(last.start, &format!("- {constraint}"), &comment);
            }
            _ => return None,
        }
        Some(edit)
    }
}

/// All up to the range, the name, and the range.
fn parts(spec: &str) -> Option<[&str; 3]> {
    Some(pattern!(r"^((?:[^ ]+::)?([\w.+-]+) *)(.*)$").captures(spec)?.extract().1)
}

/// `None` for another package's, and for one with a build or alternatives.
fn constrained(spec: &str, constraint: &Constraint) -> Option<String> {
    let [head, name, range] = parts(spec)?;
    let is_plain = !pattern!(r"[|\[]|[\w*][ =]").is_match(range);
    (name == constraint.name && is_plain)
        .then(|| format!("{head}{}", constraint.merged(range, admits)))
}
