//! Keeps an output from replacing the input that it was made from.

use std::path::Path;

use anyhow::{Result, bail};
use same_file::Handle;

use crate::load::{Input, Options};
use crate::model::{Origin, Snapshot};

/// Fails if `output` is the input called `argument`, which gave `build`, or is a part of it.
pub fn refuse_input(
    output: &Path,
    argument: &str,
    build: &Snapshot,
    options: &Options,
) -> Result<()> {
    if output.is_file() && is_input(output, argument, build, options) {
        bail!("{} is the input, or a part of it; give -o another file", output.display());
    }
    Ok(())
}

fn is_input(output: &Path, argument: &str, build: &Snapshot, options: &Options) -> bool {
    let is_output = |input: Handle| Handle::from_path(output).is_ok_and(|output| output == input);
    let origin = || {
        let options = Options { job: None, ..options.clone() };
        Some(Input::Path(output.to_owned()).load(&options).ok()?.origin)
    };
    // A pattern has been expanded by now, and the build is named after the file that it matched.
    let input = [argument, &build.name].map(Path::new).into_iter().find(|path| path.exists());
    match input {
        Some(file) if file.is_file() => Handle::from_path(file).is_ok_and(is_output),
        // The lock that an earlier run wrote into the folder may be replaced.
        Some(folder) if folder.is_dir() => {
            is_read_from(folder, output, build) && origin().is_none_or(Origin::is_printed)
        }
        _ if argument == "-" && Handle::stdin().is_ok_and(is_output) => true,
        // A pipe does not say which file fills it, so no log is replaced.
        _ => origin().is_some_and(Origin::is_printed),
    }
}

fn is_read_from(folder: &Path, output: &Path, build: &Snapshot) -> bool {
    let Ok(output) = output.canonicalize() else { return false };
    let is_output = |path: &Path| path.canonicalize().is_ok_and(|path| path == output);
    if !build.origin.is_printed() {
        return folder.canonicalize().is_ok_and(|folder| output.starts_with(folder));
    }
    // A log within an archive is named `logs.zip/2_test.txt`.
    build.files.iter().any(|file| folder.join(file).ancestors().any(is_output))
}
