//! Finds this machine's Python environments.

use std::collections::BTreeSet;
use std::env::consts;
use std::path::{Path, PathBuf};

use pep508_rs::VersionOrUrl;

use super::index::declared_requirements;
use super::locks::folder::{self, Channels, Installed};
use super::{PYTHON_PACKAGE, markers, python_name};
use crate::lockfile::ReadError;
use crate::model::{Listing, Requirement, Requirer, Section};
use crate::survey::{Survey, is_same_folder};
use crate::text::pattern;

/// Where tox and nox keep environments.
pub const NESTS: &[&str] = &[".tox", ".nox"];
/// As many as a log keeps.
const MOST_REQUIREMENTS: usize = 24;

pub fn look(survey: &mut Survey) {
    survey.variables(&["PYTHONWARNINGS"]);
    survey.program("uv");
    let is_wanted = |prefix: &Path| folder::is_virtualenv(prefix) && !is_toxs_own(prefix);
    let mut prefixes = survey.folders(&["VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"], NESTS, is_wanted);
    let on_path = prefix_on_path();
    if let Some(prefix) = on_path.as_ref().filter(|prefix| is_wanted(prefix))
        && !prefixes.iter().any(|known| is_same_folder(known, prefix))
    {
        prefixes.push(prefix.clone());
    }
    for prefix in &prefixes {
        let read = folder::installed(prefix, None, &Channels::new());
        survey.add(prefix, read.map(|installed| vec![listing(prefix, installed)]));
    }
    if let Some(own) =
        Installation::on_path().filter(|it| prefixes.is_empty() || !it.is_the_systems())
    {
        survey.add(&own.prefix, own.listings());
    }
}

/// Python is a tool of the machine only where its environments agree. Call it when all are found.
pub fn name_interpreter(survey: &mut Survey) {
    let versions = survey.sections(PYTHON_PACKAGE).filter_map(|section| section.runtime.clone());
    if let [only] = &Vec::from_iter(versions.collect::<BTreeSet<_>>())[..] {
        survey.tool("python", only);
    }
}

/// tox builds the project in `.pkg`, and may install itself in `.tox`.
fn is_toxs_own(prefix: &Path) -> bool {
    prefix.parent().and_then(Path::file_name).is_some_and(|parent| parent == ".tox")
        && prefix.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'))
}

fn program_on_path() -> Option<PathBuf> {
    ["python", "python3"].into_iter().find_map(|name| which::which(name).ok())
}

fn prefix_on_path() -> Option<PathBuf> {
    prefix_of(&program_on_path()?)
}

fn prefix_of(program: &Path) -> Option<PathBuf> {
    let folder = program.parent()?;
    let is_within = folder.ends_with("bin") || folder.ends_with("Scripts");
    Some(if is_within { folder.parent()? } else { folder }.to_owned())
}

/// The packages at a prefix, each with the others that require it.
pub fn listing(prefix: &Path, Installed { mut packages, metadata }: Installed) -> Listing {
    let python = packages.runtime.as_deref();
    let markers = python.and_then(|python| markers::of(python, consts::OS, consts::ARCH));
    for (by, headers) in &metadata {
        // Nothing on disk says which extras were asked for.
        for requirement in declared_requirements(headers) {
            let Some(fact) = packages.facts.get_mut(&python_name(requirement.name.as_ref())) else {
                continue;
            };
            let specifier = match &requirement.version_or_url {
                Some(VersionOrUrl::VersionSpecifier(it)) => it.to_string().replace(' ', ""),
                _ => String::new(),
            };
            let known = &mut fact.package.required_by;
            if known.len() < MOST_REQUIREMENTS
                && requirement.marker.evaluate_optional_environment(markers.as_ref(), &[])
            {
                known.push(Requirement { by: Requirer::Package(by.clone()), specifier, at: None });
            }
        }
    }
    let is_active = prefix_on_path().is_some_and(|active| is_same_folder(&active, prefix));
    Listing { is_active, ..Listing::new(packages) }
}

/// A Python that is no environment, such as the one that a CI service sets up.
struct Installation {
    prefix: PathBuf,
    /// `python3.12`
    series: String,
}

impl Installation {
    /// A shim does not say which Python it starts, so it gives none.
    fn on_path() -> Option<Installation> {
        let program = program_on_path()?;
        let is_environment =
            |prefix: &Path| ["pyvenv.cfg", "conda-meta"].iter().any(|it| prefix.join(it).exists());
        let real = program.canonicalize().ok()?;
        let prefix = prefix_of(&real)?;
        let series = real.file_name()?.to_str()?.to_owned();
        let is_installed = ["lib", "lib64"]
            .iter()
            .any(|lib| prefix.join(lib).join(&series).join("os.py").exists());
        (is_installed && !is_environment(&prefix) && !is_environment(&prefix_of(&program)?))
            .then_some(Installation { prefix, series })
    }

    /// Its packages are the operating system's, and matter only to a build that has no others.
    fn is_the_systems(&self) -> bool {
        self.prefix == Path::new("/usr")
    }

    fn listings(&self) -> Result<Vec<Listing>, ReadError> {
        let mut prefixes = vec![self.prefix.clone()];
        prefixes.extend(self.is_the_systems().then(|| self.prefix.join("local")));
        prefixes.extend(dirs::home_dir().map(|home| home.join(".local")));
        // In the reverse order of `sys.path`, since the last of one name counts.
        let mut sites = vec![self.prefix.join("lib/python3/dist-packages")];
        for library in prefixes.iter().flat_map(|it| ["lib", "lib64"].map(|lib| it.join(lib))) {
            sites.extend(
                ["site-packages", "dist-packages"].map(|it| library.join(&self.series).join(it)),
            );
        }
        let Installed { packages, metadata } =
            folder::installed_in(&sites, &self.prefix, &Channels::new())?;
        let packages = Section { runtime: self.version(), ..packages };
        Ok(vec![Listing {
            is_active: true,
            ..listing(&self.prefix, Installed { packages, metadata })
        }])
    }

    /// From its headers, which not every installation has.
    fn version(&self) -> Option<String> {
        let header = self.prefix.join("include").join(&self.series).join("patchlevel.h");
        let header = std::fs::read_to_string(header).unwrap_or_default();
        let full = pattern!(r#"PY_VERSION +"([0-9]+\.[0-9]+\.[0-9]+)"#).captures(&header);
        let series = || Some(pattern!(r"[0-9]+\.[0-9]+").find(&self.series)?.as_str().to_owned());
        full.map(|found| found[1].to_owned()).or_else(series)
    }
}
