//! How far a fact may move.

use pep440_rs::{Version, VersionSpecifiers};
use serde::Deserialize;

use crate::model::version::Bump;
use crate::model::{Change, Variants};

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Allowance {
    #[default]
    None,
    /// A version step of at most this size, up or down.
    Step(Bump),
    /// Any version within these limits.
    Range(VersionSpecifiers),
    /// Any change, and coming or going too.
    Any,
}

impl Allowance {
    pub fn permits(&self, change: &Change) -> bool {
        match self {
            Allowance::None => false,
            Allowance::Step(most) => {
                change.bump().is_some_and(|bump| bump <= *most) && !is_another_make(change)
            }
            Allowance::Range(range) => {
                new_version(change).is_some_and(|new| range.contains(&new))
                    && !is_another_make(change)
            }
            Allowance::Any => true,
        }
    }
}

/// `2.3.0+rocm6.0` → `2.3.0+cpu`, GNU → Clang and a fork are no small steps, whatever their numbers say.
fn is_another_make(change: &Change) -> bool {
    let rules = change.kind.rules;
    matches!(change.variants(), Some(Variants::Makes(_)))
        || change
            .old
            .text()
            .zip(change.new.text())
            .is_some_and(|(old, new)| rules.make(old) != rules.make(new))
}

fn new_version(change: &Change) -> Option<Version> {
    change.kind.rules.number(change.new.text()?)?.parse().ok()
}

impl TryFrom<String> for Allowance {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Ok(match text.trim() {
            "none" => Allowance::None,
            "patch" => Allowance::Step(Bump::Patch),
            "minor" => Allowance::Step(Bump::Minor),
            "any" => Allowance::Any,
            range => match range.parse() {
                Ok(limits) if !range.is_empty() => Allowance::Range(limits),
                _ => {
                    return Err(format!(
                        "expected `none`, `patch`, `minor`, `any` or a range such as `>=1.18,<2`, found `{text}`"
                    ));
                }
            },
        })
    }
}

impl std::fmt::Display for Allowance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Allowance::None => f.pad("none"),
            Allowance::Step(bump) => f.pad(&crate::text::name_of(bump)),
            Allowance::Range(range) => f.pad(&range.to_string().replace(' ', "")),
            Allowance::Any => f.pad("any"),
        }
    }
}
