//! `show --format json`. It holds the whole environment, so that it can be read back as an input.

use schemars::JsonSchema;
use serde::Serialize;

use crate::explain;
use crate::findings::{self, Code, Finding};
use crate::model::{
    Coverage, Downgrade, Fact, Gap, Kind, Requirement, Requirer, Role, Root, Section, Snapshot,
    TargetCode,
};
use crate::report::json::{BuildJson, CitationJson, QuoteJson, SCHEMA};

/// What one build is known to have been.
#[derive(Serialize, JsonSchema)]
pub struct ShowJson {
    schema: u32,
    #[serde(flatten)]
    build: BuildJson,
    /// Why it failed. `null` if it did not, or if the input does not say.
    error: Option<QuoteJson>,
    facts: Vec<FactJson>,
    /// What is known not to be there: uninstalled, or looked for and not found.
    absent: Vec<FactJson>,
    downgrades: Vec<DowngradeJson>,
    /// What makes the build harder to reproduce.
    findings: Vec<FindingJson>,
    /// Each kind's scopes, and how much of each the input shows.
    scopes: Vec<ScopeJson>,
    /// The folders that `diff`, `check` and locks replace with placeholders.
    roots: Vec<Root>,
}

#[derive(Serialize, JsonSchema)]
struct FactJson {
    kind: Kind,
    name: String,
    /// Where a lock allows several versions, they are joined by ` or `.
    value: Option<String>,
    /// `null` for the main scope.
    scope: Option<String>,
    #[serde(flatten)]
    at: CitationJson,
    /// For a package that no index holds: `project`, `local`, `@COMMIT`, or its URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    /// `true` where the input shows that it came from an index.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    from_index: bool,
    /// Whether a requirement asked for exactly this version. Omitted where the log shows none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pinned: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    required_by: Vec<RequirementJson>,
    /// conda's build string.
    #[serde(skip_serializing_if = "Option::is_none")]
    build: Option<String>,
    /// conda's channel.
    #[serde(skip_serializing_if = "Option::is_none")]
    channel: Option<String>,
    /// The path at which the build found a compiler or a package.
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<String>,
    /// What is built for one of NVIDIA's GPU targets, where the input shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<TargetCode>,
}

#[derive(Serialize, JsonSchema)]
struct RequirementJson {
    by: RequirerJson,
    /// The package or file.
    name: Option<String>,
    specifier: String,
    #[serde(flatten)]
    at: CitationJson,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum RequirerJson {
    CommandLine,
    File,
    Lockfile,
    Package,
    Unstated,
}

#[derive(Serialize, JsonSchema)]
struct DowngradeJson {
    name: String,
    from: String,
    to: String,
    /// `null` for the main scope.
    scope: Option<String>,
    #[serde(flatten)]
    at: CitationJson,
    forced_by: Option<RequirementJson>,
}

#[derive(Serialize, JsonSchema)]
struct FindingJson {
    code: Code,
    /// The package or feature.
    subject: String,
    message: String,
    #[serde(flatten)]
    at: CitationJson,
}

#[derive(Serialize, JsonSchema)]
struct ScopeJson {
    kind: Kind,
    name: String,
    role: Role,
    coverage: Coverage,
    gap: Option<Gap>,
    /// The version of Python under these packages.
    #[serde(skip_serializing_if = "Option::is_none")]
    python: Option<String>,
}

impl ShowJson {
    pub fn new(snapshot: &Snapshot) -> Self {
        let (mut facts, mut absent) = (Vec::new(), Vec::new());
        for section in &snapshot.sections {
            for (name, fact) in &section.facts {
                let list = if fact.is_present() { &mut facts } else { &mut absent };
                list.push(fact_json(snapshot, section, name, fact));
            }
        }
        ShowJson {
            schema: SCHEMA,
            build: BuildJson::new(snapshot),
            error: QuoteJson::error(snapshot, explain::failure(snapshot).as_ref()),
            facts,
            absent,
            downgrades: snapshot
                .downgrades
                .iter()
                .map(|downgrade| downgrade_json(snapshot, downgrade))
                .collect(),
            findings: findings::of(snapshot)
                .into_iter()
                .map(|Finding { code, subject, message, at }| FindingJson {
                    code,
                    subject,
                    message,
                    at: CitationJson::new(snapshot, at),
                })
                .collect(),
            scopes: snapshot.sections.iter().map(scope_json).collect(),
            roots: snapshot.roots.0.clone(),
        }
    }
}

fn fact_json(snapshot: &Snapshot, section: &Section, name: &str, fact: &Fact) -> FactJson {
    FactJson {
        kind: section.kind,
        name: name.to_owned(),
        value: fact.value.stated(),
        scope: (section.role != Role::Main).then(|| section.scope.to_string()),
        at: CitationJson::new(snapshot, fact.at),
        source: fact.package.source.spelling(),
        from_index: fact.package.is_index_shown,
        pinned: fact.is_pinned(),
        required_by: fact
            .package
            .required_by
            .iter()
            .map(|requirement| requirement_json(snapshot, requirement))
            .collect(),
        build: fact.package.build.clone(),
        channel: fact.package.channel.clone(),
        origin: fact.package.origin.clone(),
        code: fact.package.code,
    }
}

fn requirement_json(snapshot: &Snapshot, requirement: &Requirement) -> RequirementJson {
    let (by, name) = match &requirement.by {
        Requirer::CommandLine => (RequirerJson::CommandLine, None),
        Requirer::Unstated => (RequirerJson::Unstated, None),
        Requirer::Lockfile => (RequirerJson::Lockfile, None),
        Requirer::File(path) => (RequirerJson::File, Some(path.clone())),
        Requirer::Package(name) => (RequirerJson::Package, Some(name.clone())),
    };
    RequirementJson {
        by,
        name,
        specifier: requirement.specifier.clone(),
        at: CitationJson::new(snapshot, requirement.at),
    }
}

fn downgrade_json(snapshot: &Snapshot, downgrade: &Downgrade) -> DowngradeJson {
    let main = snapshot.with_findings().map(|section| &section.scope);
    DowngradeJson {
        name: downgrade.name.clone(),
        from: downgrade.from.clone(),
        to: downgrade.to.clone(),
        scope: (main != Some(&downgrade.scope)).then(|| downgrade.scope.to_string()),
        at: CitationJson::new(snapshot, Some(downgrade.at)),
        forced_by: downgrade
            .forced_by
            .as_ref()
            .map(|requirement| requirement_json(snapshot, requirement)),
    }
}

fn scope_json(section: &Section) -> ScopeJson {
    ScopeJson {
        kind: section.kind,
        name: section.scope.to_string(),
        role: section.role,
        coverage: section.coverage,
        gap: section.gap,
        python: section.runtime.clone(),
    }
}
