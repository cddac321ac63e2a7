//! Finds this machine's conda environments, pixi's among them.

use std::path::Path;

use super::locks::folder;
use crate::ecosystem::python::capture as python;
use crate::lockfile::ReadError;
use crate::model::Listing;
use crate::survey::Survey;

pub fn look(survey: &mut Survey) {
    let nests = [python::NESTS, &[".pixi/envs", "envs"]].concat();
    for prefix in survey.folders(&["CONDA_PREFIX"], &nests, folder::is_environment) {
        survey.add(&prefix, listings(&prefix));
    }
    python::name_interpreter(survey);
}

fn listings(prefix: &Path) -> Result<Vec<Listing>, ReadError> {
    let (conda, installed) = folder::packages(prefix)?;
    let has_python = installed.packages.runtime.is_some();
    let python = has_python.then(|| python::listing(prefix, installed));
    Ok([Listing::new(conda)].into_iter().chain(python).collect())
}
