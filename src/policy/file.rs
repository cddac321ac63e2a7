//! The policy file. Every later release must read what this one does.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::require::Requirements;
use super::{Level, Policy, Rule};
use crate::diff::Naming;
use crate::findings::Code;
use crate::lockfile::{ReadError, from_toml, refuse_newer};
use crate::model::KeyTools;
use crate::text::hyphenated;

pub const NAME: &str = "builddrift.toml";

#[derive(Deserialize)]
struct Versioned {
    version: Option<std::num::NonZeroU64>,
}

/// `builddrift.toml`: the policy of `builddrift check`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PolicyFile {
    /// The version of this format. It is 1, and may be left out.
    #[serde(rename = "version")]
    _version: Option<u32>,
    /// The lock to check against, relative to this file.
    pub lock: Option<PathBuf>,
    /// Pass a build that does not show all that the lock holds.
    allow_unverified: bool,
    /// More tools whose change fails the check, besides the built-in key tools.
    key_tools: Vec<String>,
    /// The level of each finding code. Those not listed are ignored.
    findings: BTreeMap<Code, Level>,
    /// The last rule that matches a name is the only one that applies to it.
    rule: Vec<Rule>,
    require: Requirements,
}

impl PolicyFile {
    pub fn read(text: &str) -> Result<Self, ReadError> {
        let version = from_toml::<Versioned>(text)?.version.map_or(1, |version| version.get());
        refuse_newer("policy format version", &version.to_string(), 1)?;
        Ok(from_toml(text)?)
    }

    pub fn key_tools(&self) -> KeyTools {
        let KeyTools(mut names) = KeyTools::default();
        // Python's names are normalised, and a tool's are only in lower case.
        for name in self.key_tools.iter().flat_map(|name| [name.to_lowercase(), hyphenated(name)]) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        KeyTools(names)
    }

    pub fn policy(self, naming: Naming) -> Policy {
        Policy {
            naming,
            key_tools: self.key_tools(),
            rules: self.rule,
            require: self.require,
            allow_unverified: self.allow_unverified,
            findings: self.findings,
            ..Policy::default()
        }
    }
}
