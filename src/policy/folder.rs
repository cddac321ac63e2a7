//! A folder that nothing may come from.

use serde::Deserialize;

use crate::text::{pattern, tidy_string};

/// An absolute path. A `*` at its end stands for the rest of its last name.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Folder(String);

impl TryFrom<String> for Folder {
    type Error = &'static str;

    fn try_from(path: String) -> Result<Self, Self::Error> {
        if !pattern!(r"^(?:[A-Za-z]:)?[/\\][^*]*\*?$").is_match(&path) {
            return Err("give an absolute path, with no `*` but at its end");
        }
        Ok(Folder(tidy_string(&path)))
    }
}

impl Folder {
    pub fn name(&self) -> &str {
        &self.0
    }

    pub fn holds(&self, path: &str) -> bool {
        self.rest_of(path)
            .is_some_and(|rest| self.0.ends_with('*') || rest.is_empty() || rest.starts_with('/'))
    }

    /// Whether a path is in `/opt/kit-1.2`, to which `/opt/kit` is often a link.
    pub fn may_link_to(&self, path: &str) -> bool {
        self.rest_of(path).is_some_and(|rest| pattern!("^-[0-9]").is_match(&rest))
    }

    fn rest_of(&self, path: &str) -> Option<String> {
        resolved(path).strip_prefix(resolved(&self.0).trim_end_matches('*')).map(str::to_owned)
    }
}

/// A path with no `.` or `..`, and in one case if it is Windows'.
fn resolved(path: &str) -> String {
    let is_windows = path.get(1..2) == Some(":");
    let path = if is_windows { path.to_lowercase() } else { path.to_owned() };
    let mut names = path.split(['/', '\\']);
    let mut kept = Vec::from_iter(names.next());
    for name in names {
        match name {
            "" | "." => {}
            ".." => kept.truncate((kept.len() - 1).max(1)),
            _ => kept.push(name),
        }
    }
    kept.join("/")
}
