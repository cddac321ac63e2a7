//! Patterns such as `logs/*.log`, which cmd and PowerShell pass on as they are.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::source::remote;

/// The paths that `argument` matches, in order, or itself if it is no pattern.
pub fn expanded(argument: &str) -> Result<Vec<String>> {
    if !argument.contains(['*', '?']) || remote::is_url(argument) || Path::new(argument).exists() {
        return Ok(vec![argument.to_owned()]);
    }
    // As in a shell, `*` passes over hidden files.
    let options = glob::MatchOptions {
        case_sensitive: cfg!(not(windows)),
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let failed = || format!("cannot expand {argument}");
    let paths = glob::glob_with(argument, options).with_context(failed)?;
    let paths = paths.map(|path| Ok(path?.to_string_lossy().into_owned()));
    let paths: Vec<String> = paths.collect::<Result<_>>().with_context(failed)?;
    if paths.is_empty() {
        bail!("no file matches {argument}; check the pattern");
    }
    Ok(paths)
}
