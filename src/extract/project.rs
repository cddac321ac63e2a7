//! What a build's checkouts say of which package is the project.

use std::collections::BTreeMap;

use crate::model::{Location, LogLine, PackageSource, Section, Step};
use crate::text::shell::invocations;
use crate::text::{base_name, hyphenated};

/// A package that was fetched at the build's own commit is the project. One that the build cloned,
/// when it already had a project, is not.
pub fn tell_by_checkouts(sections: &mut [Section], commit: Option<&LogLine>, steps: &[Step]) {
    let cloned = cloned(steps);
    for section in sections {
        let own = section.present().filter(|(_, it)| it.package.source == PackageSource::Project);
        let uncloned = own.filter(|(name, _)| !cloned.contains_key(&hyphenated(name)));
        let installed_at = uncloned.filter_map(|(_, fact)| fact.at).min();
        let project_at = installed_at.map(|at| commit.map_or(at, |commit| commit.at.min(at)));
        for (name, fact) in &mut section.facts {
            let source = &mut fact.package.source;
            if let Some((fetched, own)) = source.commit().zip(commit)
                && (fetched.starts_with(&own.text) || own.text.starts_with(fetched))
            {
                *source = PackageSource::Project;
            } else if *source == PackageSource::Project
                && let Some((project_at, cloned_at)) = project_at.zip(cloned.get(&hyphenated(name)))
                && project_at < *cloned_at
                && Some(*cloned_at) < fact.at
            {
                *source = PackageSource::Local;
            }
        }
    }
}

/// The name of each repository that the build clones, and where it first does.
fn cloned(steps: &[Step]) -> BTreeMap<String, Location> {
    let mut names = BTreeMap::new();
    let lines = steps.iter().flat_map(|step| &step.commands);
    for line in lines.filter(|line| line.text.contains("git clone ")) {
        for command in invocations(&line.text).iter().filter(|it| it.has(&["clone"])) {
            if let Some(url) = command.arguments().iter().find(|word| word.contains(':')) {
                let name = base_name(url.trim_end_matches('/')).trim_end_matches(".git");
                names.entry(hyphenated(name)).or_insert(line.at);
            }
        }
    }
    names
}
