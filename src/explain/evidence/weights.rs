//! Every kind of evidence, and every number that ranking uses.

use schemars::JsonSchema;
use serde::Serialize;

use crate::explain::clue::Role;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Strength {
    TieBreak,
    Weak,
    Medium,
    /// Enough for `likely`, given a clear lead.
    Strong,
}

/// A kind of evidence. Each counts once for a suspect, however often it is seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Missing,
    Foretold,
    LibraryLost,
    Conflict,
    Named,
    NeedsMissing,
    OptionDiagnostic,
    ToolDiagnostic,
    CalledInSource,
    FeatureReason,
    Interface,
    IssuedDeprecation,
    PartlyNamed,
    Strictness,
    Mentioned,
    OldDeprecation,
    ToolTopic,
    RaisingFrame,
    InSource,
    KnownClass,
    LostAlongside,
    AnnouncedVersion,
    Complainant,
    UnrelatedConflict,
    CodeGeneration,
    Switched,
    ExceptionClass,
    Dependency,
    CallingFrame,
    Program,
    Toolchain,
    ProgramPart,
    OuterFrame,
    Requested,
    Bystander,
    StepSize,
}

/// How far the first suspect must lead to be `likely`: if the second has no strong evidence,
/// and if it has.
pub const LEAD: (u32, u32) = (25, 45);

impl Sign {
    /// Its strength and its points.
    pub fn weight(self) -> (Strength, u32) {
        use Strength::{Medium, Strong, TieBreak, Weak};
        match self {
            Sign::Missing => (Strong, 120),
            Sign::Foretold => (Strong, 90),
            Sign::LibraryLost => (Strong, 90),
            Sign::Conflict => (Strong, 80),
            Sign::Named => (Strong, 80),
            Sign::NeedsMissing => (Strong, 70),
            Sign::OptionDiagnostic => (Strong, 75),
            Sign::ToolDiagnostic => (Strong, 70),
            Sign::CalledInSource => (Strong, 70),
            Sign::FeatureReason => (Strong, 70),
            Sign::Interface => (Strong, 65),
            Sign::IssuedDeprecation => (Strong, 60),
            Sign::PartlyNamed => (Medium, 55),
            Sign::Strictness => (Medium, 55),
            Sign::Mentioned => (Medium, 36),
            Sign::OldDeprecation => (Medium, 34),
            Sign::ToolTopic => (Medium, 32),
            Sign::RaisingFrame => (Medium, 30),
            Sign::InSource => (Medium, 28),
            Sign::KnownClass => (Medium, 26),
            Sign::LostAlongside => (Medium, 26),
            Sign::AnnouncedVersion => (Medium, 22),
            Sign::Complainant => (Weak, 20),
            Sign::UnrelatedConflict => (Weak, 18),
            Sign::CodeGeneration => (Weak, 18),
            Sign::Switched => (Weak, 18),
            Sign::Dependency => (Weak, 14),
            Sign::ExceptionClass => (Weak, 12),
            Sign::CallingFrame => (Weak, 12),
            Sign::Program => (Weak, 12),
            Sign::Toolchain => (Weak, 9),
            Sign::ProgramPart => (Weak, 6),
            Sign::OuterFrame => (Weak, 5),
            Sign::Requested => (Weak, 5),
            Sign::Bystander => (Weak, 4),
            Sign::StepSize => (TieBreak, 9),
        }
    }
}

/// The percentage of its points that evidence keeps, and how strong it can be, by the clue that
/// it is drawn from.
pub fn share(role: Role) -> (u32, Strength) {
    match role {
        Role::Main => (100, Strength::Strong),
        Role::Wrapper => (70, Strength::Strong),
        Role::Further => (55, Strength::Medium),
        Role::Output => (45, Strength::Medium),
        Role::Aside => (15, Strength::Weak),
    }
}

/// The percentage of [`Sign::StepSize`] that each step is worth.
pub mod step_share {
    /// `1.4 → 2.0`. A step from a higher number is worth less, as in `23 → 24`.
    pub const MAJOR: u32 = 100;
    pub const LATE_MAJOR: u32 = 65;
    /// `0.16 → 0.18`, or an option.
    pub const EARLY_MINOR: u32 = 60;
    pub const MINOR: u32 = 40;
    pub const ADDED_OR_REMOVED: u32 = 22;
    pub const PATCH: u32 = 10;
    /// What is left of any of these for a package that projects seldom call.
    pub const PLUMBING: u32 = 25;
}
