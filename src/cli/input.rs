//! The options that say how builds are read.

use anyhow::{Result, bail};

use super::output;
use crate::load;
use crate::snapshot::{Scope, Snapshot};

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// Use this environment as the main one (`show` lists them)
    #[arg(long, value_name = "NAME")]
    scope: Option<String>,
}

impl InputArgs {
    pub fn load(&self, build: &str) -> Result<Snapshot> {
        let mut snapshot = self.load_whole(build)?;
        self.narrow([&mut snapshot])?;
        Ok(snapshot)
    }

    /// Reads two builds at once.
    pub fn load_pair(&self, old: &str, new: &str) -> Result<(Snapshot, Snapshot)> {
        let (old, new) = std::thread::scope(|threads| {
            let old = threads.spawn(|| self.load_whole(old));
            let new = self.load_whole(new);
            (old.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), new)
        });
        let (mut old, mut new) = (old?, new?);
        self.narrow([&mut old, &mut new])?;
        Ok((old, new))
    }

    /// Reads a build on a CI service, and the last one before it that passed: `(old, new)`.
    pub fn load_with_last_green(&self, build: &str) -> Result<(Snapshot, Snapshot)> {
        bail!("give a second build to compare {build} with")
    }

    fn load_whole(&self, build: &str) -> Result<Snapshot> {
        let snapshot = load::load(build, &load::Options {})?;
        for cut in &snapshot.cuts {
            output::warning(format_args!("{} is incomplete: {cut}", snapshot.name));
        }
        Ok(snapshot)
    }

    /// Applies `--scope` to each input that has it. The others, such as a requirements file, keep their main one.
    fn narrow<const N: usize>(&self, snapshots: [&mut Snapshot; N]) -> Result<()> {
        let Some(name) = &self.scope else { return Ok(()) };
        let mut known = Vec::new();
        let mut found = false;
        for snapshot in snapshots {
            let exact = Scope::named(name);
            let scopes = snapshot.scopes();
            let by_leaf: Vec<Scope> = scopes
                .iter()
                .filter(|scope| scope.leaf() == name)
                .map(|scope| (*scope).clone())
                .collect();
            known.extend(scopes.iter().map(|scope| format!("`{scope}`")));
            let chosen = match by_leaf.as_slice() {
                _ if scopes.iter().any(|scope| scope.is_within(&exact)) => exact,
                [only] => only.clone(),
                _ => continue,
            };
            snapshot.narrow_to(&chosen);
            found = true;
        }
        if !found {
            known.sort();
            known.dedup();
            bail!("no single scope is named `{name}`; give --scope one of {}", known.join(", "));
        }
        Ok(())
    }
}
