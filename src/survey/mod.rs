//! This machine → listings.
//!
//! Each ecosystem looks around with a [`Survey`]: it reads folders, and names the programs and
//! variables that matter to it. Nothing is run but those programs, to ask for their versions.

mod platform;
mod versions;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::extract::Setup;
use crate::lockfile::{ReadError, files};
use crate::model::{Fact, Kind, Listing, Section, Value};

/// An ecosystem's part of a capture.
pub type Look = fn(&mut Survey);

#[derive(Default)]
pub struct Survey {
    /// The folders that the user named, or else the current one.
    roots: Vec<PathBuf>,
    programs: Vec<Command>,
    tools: BTreeMap<String, Fact>,
    variables: BTreeMap<String, Fact>,
    listings: Vec<Listing>,
    problems: Vec<String>,
}

/// What a survey found, and a sentence for each folder that it could not read.
pub struct Surveyed {
    pub listings: Vec<Listing>,
    pub problems: Vec<String>,
}

pub fn take(folders: &[PathBuf], looks: &[Look], setup: &'static Setup) -> Surveyed {
    let here = [PathBuf::from(".")];
    let folders = if folders.is_empty() { &here } else { folders };
    let roots = folders.iter().filter_map(|folder| absolute(folder)).collect();
    let mut survey = Survey { roots, ..Survey::default() };
    looks.iter().for_each(|look| look(&mut survey));
    survey.set_unnamed_aside();
    let Survey { programs, mut tools, variables, listings, problems, .. } = survey;
    tools.extend(versions::of(programs, setup));
    let mut variables = Listing::partial(Kind::VARIABLE, variables);
    let values = || variables.section.facts.values().filter_map(|fact| fact.value.text());
    let source = absolute(&here[0]).map(|folder| folder.display().to_string());
    variables.source = source.filter(|folder| values().any(|text| text.contains(folder)));
    let machine = [platform::listing(), Listing::partial(Kind::TOOL, tools), variables];
    Surveyed { listings: machine.into_iter().chain(listings).collect(), problems }
}

/// Links stay, since a log names a folder as the build did.
fn absolute(folder: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(folder).ok()?;
    if path.ends_with("..") { path.canonicalize().ok() } else { Some(path.components().collect()) }
}

impl Survey {
    /// The folders that pass `is_wanted`, each once: those that `variables` name, each of the user's,
    /// and those directly in it or in one of its `nests`.
    pub fn folders(
        &self,
        variables: &[&str],
        nests: &[&str],
        is_wanted: impl Fn(&Path) -> bool,
    ) -> Vec<PathBuf> {
        let named = variables.iter().filter_map(std::env::var_os);
        let mut found: Vec<PathBuf> = named.filter_map(|it| absolute(Path::new(&it))).collect();
        for root in &self.roots {
            found.push(root.clone());
            let nests = nests.iter().map(|nest| root.join(nest));
            for parent in [root.clone()].into_iter().chain(nests) {
                found.extend(files::entries(&parent, |_| true).unwrap_or_default());
            }
        }
        let mut seen = BTreeSet::new();
        found.retain(|folder| is_wanted(folder) && seen.insert(folder.canonicalize().ok()));
        found
    }

    /// Takes in what was read of a folder.
    pub fn add(&mut self, folder: &Path, read: Result<Vec<Listing>, ReadError>) {
        match read {
            Ok(listings) => {
                self.listings.extend(listings.into_iter().map(|listing| Listing {
                    folder: Some(folder.display().to_string()),
                    ..listing
                }))
            }
            Err(cause) => self.problems.push(format!("{} is left out: {cause}", folder.display())),
        }
    }

    /// What has been found so far of a kind.
    pub fn sections(&self, kind: Kind) -> impl Iterator<Item = &Section> {
        self.listings.iter().map(|listing| &listing.section).filter(move |it| it.kind == kind)
    }

    /// Has the version of a program on `PATH` asked for. Of two answers for one tool, the later counts.
    pub fn program(&mut self, name: &str) -> Option<&mut Command> {
        self.programs.push(Command::new(which::which(name).ok()?));
        self.programs.last_mut()
    }

    /// A version that was read from disk.
    pub fn tool(&mut self, name: &str, version: &str) {
        self.tools.insert(name.to_owned(), Fact::new(Value::is(version), None));
    }

    /// Only variables that cannot hold a credential by design belong here.
    pub fn variables(&mut self, names: &[&str]) {
        for name in names {
            let text = std::env::var_os(name).filter(|text| !text.is_empty());
            let value = text.map_or(Value::Absent, |text| Value::is(text.to_string_lossy()));
            self.variables.insert((*name).to_owned(), Fact::new(value, None));
        }
    }

    fn set_unnamed_aside(&mut self) {
        let is_named = |listing: &Listing| {
            let folder = listing.folder.as_deref().map(Path::new);
            folder.is_some_and(|it| self.roots.iter().any(|root| is_same_folder(root, it)))
        };
        let named = self.listings.iter().filter(|listing| is_named(listing));
        let kinds: BTreeSet<Kind> = named.map(|listing| listing.section.kind).collect();
        for listing in &mut self.listings {
            listing.is_aside = kinds.contains(&listing.section.kind) && !is_named(listing);
        }
    }
}

pub fn is_same_folder(one: &Path, other: &Path) -> bool {
    same_file::is_same_file(one, other).unwrap_or(false)
}
