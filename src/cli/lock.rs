//! `builddrift lock`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::input::InputArgs;
use super::{Exit, atomic, output};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::ecosystem::python::index::{self, Index};
use crate::lockfile::{Export, Target, cmake, conda, native, pylock, requirements};
use crate::model::{Outcome, Role, Snapshot};
use crate::text::tidy_string;

const EXAMPLES: &str = "Examples:
  builddrift lock build.log -o builddrift.lock
  builddrift lock build.log -o requirements.txt
  builddrift lock build.log -o pylock.toml --index-url https://pypi.org/simple";

/// Export a build's environment as a lockfile
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A log, its URL, a lockfile or an environment's folder
    build: String,
    /// Write to this file, whose name also chooses the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format [default: by the name of the file, or else toml]
    #[arg(long)]
    format: Option<Target>,
    /// The package index, for pylock [default: pip's or uv's index variable]
    #[arg(long, value_name = "URL")]
    index_url: Option<String>,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let path = args.output.as_deref().filter(|path| *path != Path::new("-"));
    let target = match (args.format, path) {
        (Some(target), _) => target,
        (None, None) => Target::Toml,
        (None, Some(path)) => Target::of_file(path).with_context(|| {
            format!("{} is not the name of a lock that builddrift writes; choose another, such as builddrift.lock, or give --format", path.display())
        })?,
    };
    let snapshot = args.input.load(&args.build)?;
    let export = match target {
        Target::Toml => native::write(&snapshot),
        Target::Requirements => requirements::write(&snapshot),
        Target::Pylock => export_pylock(&snapshot, args.index_url)?,
        Target::Conda => conda::write(&snapshot),
        Target::Cmake => cmake::write(&snapshot),
    };
    if export.entries > 0 || snapshot.sections.iter().any(|section| target.exports(section.kind)) {
        export.warnings.iter().for_each(output::warning);
    }
    if export.entries == 0 {
        bail!(
            "nothing to export: {} shows no {}; `builddrift show` lists what it does show",
            snapshot.name,
            target.needs()
        );
    }
    if snapshot.outcome == Outcome::Failure {
        output::warning(format_args!(
            "{} is a build that failed; to lock an environment that works, give one that passed",
            snapshot.name
        ));
    }
    note_other_scopes(&snapshot, target);
    match path {
        Some(path) => save(path, &export, target, &args.build)?,
        None => output::print(&export.text)?,
    }
    Ok(Exit::Success)
}

fn save(path: &Path, export: &Export, target: Target, build: &str) -> Result<()> {
    let is_input = path
        .canonicalize()
        .is_ok_and(|path| Path::new(build).canonicalize().is_ok_and(|build| build == path));
    if is_input {
        bail!("{} is the input; give -o another file", path.display());
    }
    if target == Target::Pylock && Target::of_file(path) != Some(Target::Pylock) {
        output::warning(
            "pip and uv read this format only from a file named pylock.toml or pylock.NAME.toml",
        );
    }
    atomic::write(path, &export.text).with_context(|| format!("cannot write {}", path.display()))
}

/// Every format but our own holds one environment.
fn note_other_scopes(snapshot: &Snapshot, target: Target) {
    let is_left =
        |kind, role| target != Target::Toml && target.exports(kind) && role == Role::Other;
    let others = snapshot.sections.iter().filter(|section| is_left(section.kind, section.role));
    let others: std::collections::BTreeSet<String> =
        others.map(|section| format!("`{}`", section.scope)).collect();
    if !others.is_empty() {
        output::note(format_args!(
            "this is the main environment; --scope picks another: {}",
            Vec::from_iter(others).join(", ")
        ));
    }
}

fn export_pylock(snapshot: &Snapshot, index_url: Option<String>) -> Result<Export> {
    if snapshot.main(PYTHON_PACKAGE).is_none() {
        return Ok(Export::default());
    }
    let variables = ["PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"];
    let from_variable =
        || variables.into_iter().flat_map(std::env::var).find(|url| !url.is_empty());
    let url = index_url.or_else(from_variable).context(
        "pylock.toml needs each file's URL and hash from an index; give --index-url (or set PIP_INDEX_URL or UV_DEFAULT_INDEX), or use --format requirements, which needs none",
    )?;
    let releases = pylock::releases(snapshot);
    let mut projects = Index::new(&url)?.projects(releases.iter().map(|(name, _)| *name));
    let mut files = BTreeMap::new();
    for (name, version) in releases {
        let project = match projects.remove(name) {
            None | Some(Err(index::Error::NoProject { .. })) => continue,
            Some(project) => project?,
        };
        let Some(release) = project.release(version) else { continue };
        if release.yanked().is_some() {
            output::warning(format_args!("{name} {version} has been yanked from the index"));
        }
        files.insert(name, release.files.iter().filter_map(hashed).collect());
    }
    Ok(pylock::write(snapshot, &files))
}

fn hashed(file: &index::File) -> Option<pylock::File> {
    let sha256 = file.hashes.get("sha256")?.clone();
    let mut url = file.url.clone();
    // A signed link's query is a credential, and soon expires.
    if tidy_string(url.as_str()) != url.as_str() {
        url.set_query(None);
    }
    Some(pylock::File { name: tidy_string(&file.name), url: tidy_string(url.as_str()), sha256 })
}
