//! One snapshot → findings about its reproducibility.
//!
//! [`of`] lists each [`Finding`], whose [`Code`] is what a policy file names.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{Downgrade, Location, PackageSource, Remark, RemarkKind, Requirer, Snapshot};

/// What a finding is about. Policy files name these, so they never change.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    /// The environment does not meet a package's requirement.
    Conflict,
    /// A package was installed at its newest version, and then taken back.
    NewestThenDowngraded,
    /// A package was taken back to an older version.
    Downgrade,
    /// No requirement pinned a package.
    Unpinned,
    /// pip tried several versions of a package.
    Backtracking,
    /// The build system switched a feature off.
    FeatureDisabled,
}

/// Something that makes a build harder to reproduce.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub code: Code,
    /// The package or feature.
    pub subject: String,
    /// A sentence that names the subject.
    pub message: String,
    pub at: Option<Location>,
}

/// The findings of one build, by code.
pub fn of(snapshot: &Snapshot) -> Vec<Finding> {
    let downgrades = snapshot.downgrades.iter().map(|downgrade| of_downgrade(snapshot, downgrade));
    let remarks = snapshot.remarks.iter().filter_map(of_remark);
    let mut findings: Vec<Finding> = downgrades.chain(remarks).chain(unpinned(snapshot)).collect();
    findings.sort_by_key(|finding| finding.code);
    findings
}

fn of_downgrade(snapshot: &Snapshot, downgrade: &Downgrade) -> Finding {
    let Downgrade { name, from, to, .. } = downgrade;
    let cause = downgrade
        .forced_by
        .as_ref()
        .map(|forced| format!(" for {}", forced.phrase(name)))
        .unwrap_or_default();
    let (code, message) = match downgrade.asked_newest_at {
        Some(at) => (
            Code::NewestThenDowngraded,
            format!(
                "{name} was installed at its newest, {from} ({}), then taken back to {to}{cause}",
                snapshot.cite_within(at)
            ),
        ),
        None => (Code::Downgrade, format!("{name} was taken back from {from} to {to}{cause}")),
    };
    Finding { code, subject: name.clone(), message, at: Some(downgrade.at) }
}

fn of_remark(remark: &Remark) -> Option<Finding> {
    let (code, subject, message) = match &remark.kind {
        RemarkKind::Backtracking { package } => {
            (Code::Backtracking, package, format!("pip tried several versions of {package}"))
        }
        RemarkKind::Conflict { package, dependency, specifier, installed } => {
            let state = installed
                .as_ref()
                .map_or("which was not met".to_owned(), |version| format!("but had {version}"));
            (
                Code::Conflict,
                dependency,
                format!("{package} requires {dependency}{specifier}, {state}"),
            )
        }
        RemarkKind::Feature { name, enabled: false, reason: Some(reason) } => {
            (Code::FeatureDisabled, name, format!("{name} was switched off: {reason}"))
        }
        // A summary lists dozens of switches that are off only because nobody asked for them.
        RemarkKind::Feature { .. } => return None,
    };
    Some(Finding { code, subject: subject.clone(), message, at: Some(remark.at) })
}

/// The installer's own packages are left out: the CI host chooses them, not the project.
fn unpinned(snapshot: &Snapshot) -> impl Iterator<Item = Finding> {
    let packages = snapshot.with_findings().into_iter().flat_map(|section| {
        section.present().filter(|(name, _)| !section.kind.seeds.contains(name))
    });
    let loose = packages.filter(|(_, fact)| {
        fact.is_pinned() == Some(false) && fact.package.source == PackageSource::Index
    });
    loose.map(|(name, fact)| {
        let asked = fact.package.required_by.last();
        let version = fact.value.stated().map(|version| format!(" {version}")).unwrap_or_default();
        let traced = asked.filter(|asked| asked.by != Requirer::Unstated);
        let why = traced
            .map(|asked| format!(": {} asks for {name}{}", asked.by, asked.specifier))
            .unwrap_or_default();
        Finding {
            code: Code::Unpinned,
            subject: name.to_owned(),
            message: format!("no requirement pins {name}{version}{why}"),
            at: asked.and_then(|asked| asked.at).or(fact.at),
        }
    })
}
