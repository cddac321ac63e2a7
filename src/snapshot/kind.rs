//! The kinds of fact.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A kind of fact. Reports list kinds in this order.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Tool,
    Compiler,
    GpuTarget,
    CmakeOption,
    CmakePackage,
    PythonPackage,
    CondaPackage,
    SystemPackage,
    CmakeCheck,
    Platform,
}

impl Kind {
    pub const ALL: [Kind; 10] = [
        Kind::Tool,
        Kind::Compiler,
        Kind::GpuTarget,
        Kind::CmakeOption,
        Kind::CmakePackage,
        Kind::PythonPackage,
        Kind::CondaPackage,
        Kind::SystemPackage,
        Kind::CmakeCheck,
        Kind::Platform,
    ];

    /// The name in JSON, locks and policy rules.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// The heading in reports.
    pub fn title(self) -> &'static str {
        self.names().1
    }

    /// One fact of this kind, in a sentence.
    pub fn noun(self) -> &'static str {
        self.names().2
    }

    fn names(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Kind::Tool => ("tool", "Tools", "tool"),
            Kind::Compiler => ("compiler", "Compilers", "compiler"),
            Kind::GpuTarget => ("gpu-target", "GPU targets", "GPU target"),
            Kind::CmakeOption => ("cmake-option", "CMake options", "CMake option"),
            Kind::CmakePackage => ("cmake-package", "CMake packages", "CMake package"),
            Kind::PythonPackage => ("python-package", "Python packages", "Python package"),
            Kind::CondaPackage => ("conda-package", "conda packages", "conda package"),
            Kind::SystemPackage => ("system-package", "System packages", "system package"),
            Kind::CmakeCheck => ("cmake-check", "CMake checks", "CMake check"),
            Kind::Platform => ("platform", "Platform", "platform detail"),
        }
    }

    pub fn is_package(self) -> bool {
        matches!(self, Kind::PythonPackage | Kind::CondaPackage | Kind::SystemPackage)
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}
