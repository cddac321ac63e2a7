//! Explains a comparison with all that the flags allow: the project's source, and an index.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::output;
use crate::diff::Diff;
use crate::ecosystem::python::index::{self, Index};
use crate::ecosystem::python::source::Project;
use crate::explain::{self, Explanation, Research};
use crate::model::{Origin, Snapshot};

/// Names the file in which a debug build leaves all evidence, for `tests/recording/fit.py`.
const STANDINGS: &str = "BUILDDRIFT_DEBUG_STANDINGS";

#[derive(clap::Args, Default)]
pub struct ResearchArgs {
    /// Ask the index that pip or uv is set up to use: when each package was released, what it
    /// requires, and what the suspects' releases changed
    #[arg(long)]
    online: bool,
    /// Ask this package index instead
    #[arg(long, value_name = "URL")]
    index_url: Option<String>,
    /// The source that was built, to see what the failing code uses. Nothing in it is run
    /// [default: the current folder, if the log shows its files]
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,
}

impl ResearchArgs {
    /// For a build that has just run in the current folder.
    pub fn here() -> Self {
        ResearchArgs { project: Some(".".into()), ..ResearchArgs::default() }
    }

    pub fn index_url(&self) -> Option<&str> {
        self.index_url.as_deref()
    }

    pub fn is_online(&self) -> bool {
        self.online || self.index_url.is_some()
    }

    pub fn explain(
        &self,
        old: &Snapshot,
        new: &Snapshot,
        diff: &Diff,
        index: Option<&Index>,
    ) -> Result<Explanation> {
        let explanation = self.research(old, new, diff, index)?;
        if cfg!(debug_assertions)
            && let Some(path) = std::env::var_os(STANDINGS)
        {
            std::fs::write(path, serde_json::to_vec(&explanation.standings)?)?;
        }
        Ok(explanation)
    }

    /// An index that fails leaves the offline answer.
    fn research(
        &self,
        old: &Snapshot,
        new: &Snapshot,
        diff: &Diff,
        index: Option<&Index>,
    ) -> Result<Explanation> {
        let mut research = Research::default();
        if let Some(project) = self.project(new)? {
            research.witnesses.push(Box::new(project));
        }
        let experts = crate::ecosystem::experts();
        let explain =
            |research: &Research| explain::explain_with(old, new, diff, research, &experts);
        let offline = explain(&research);
        let (Some(index), Some(_)) = (index, &offline.failure) else { return Ok(offline) };
        if old.origin == Origin::Nothing {
            let Some(released) = or_offline(index::release_times(index, new)) else {
                return Ok(offline);
            };
            research.released = released;
        }
        research.requirements = index::requirements(index, new);
        for upgrade in index::upgrades(index, &explain(&research)) {
            match upgrade {
                Ok(upgrade) => research.witnesses.push(Box::new(upgrade)),
                Err(fault) => {
                    output::warning(format_args!("{fault}; its releases are not compared"))
                }
            }
        }
        Ok(explain(&research))
    }

    fn project(&self, build: &Snapshot) -> Result<Option<Project>> {
        if let Some(folder) = &self.project {
            return Project::open(folder).map(Some);
        }
        let here = Path::new(".");
        if !Project::is_at(here) || explain::failure(build).is_none() {
            return Ok(None);
        }
        let project = Project::open(here).ok().filter(|project| project.was_built_by(build));
        if project.is_some() {
            output::note("the log shows the current folder's files, so that is taken as --project");
        }
        Ok(project)
    }
}

pub fn or_offline<T>(answer: Result<T, impl Into<anyhow::Error>>) -> Option<T> {
    let warn = |error: &anyhow::Error| {
        output::warning(format_args!("{error:#}. This answer does without the index"))
    };
    answer.map_err(Into::into).inspect_err(warn).ok()
}
