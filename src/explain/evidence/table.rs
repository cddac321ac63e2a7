//! Every rule of evidence: its code, what it is worth, and which rules it silences.

use schemars::JsonSchema;
use serde::Serialize;

use self::Rule::*;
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

/// One row of the table. Its rules say much the same, so only the best counts for a suspect.
pub struct Row {
    pub strength: Strength,
    pub points: u32,
    pub rules: &'static [Rule],
}

macro_rules! table {
    ($($strength:ident $points:literal { $($rule:ident: $meaning:literal,)+ })+) => {
        /// A rule of evidence. A code keeps its meaning, and later releases add more.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
        #[serde(rename_all = "kebab-case")]
        pub enum Rule {
            $($(#[doc = $meaning] $rule,)+)+
        }

        impl Rule {
            pub fn row(self) -> Row {
                match self {
                    $($($rule)|+ => {
                        Row { strength: Strength::$strength, points: $points, rules: &[$($rule),+] }
                    })+
                }
            }
        }
    };
}

// `tests/recording/fit.py` writes the points of the rows that natural Python pairs bear on.
// Of two reasons that are worth the same, the one that stands higher here is given first.
table! {
    Strong 120 {
        MissingFromRuntime: "A module or name that is missing was part of the interpreter.",
        MissingModule: "A module or name that is missing is its own.",
        MissingFile: "A header, library or program that cannot be found is its own.",
    }
    Strong 90 {
        WarnedBefore: "It warned in the old build of the name or the line that now fails.",
        WarningBecameError: "The old compiler only warned of what is now an error.",
    }
    Strong 90 {
        DefinitionGone: "Its old release defines the name that is missing, and its new one does not.",
        SignatureChanged: "The parameters of the function that refuses the call changed between its releases.",
    }
    Strong 90 {
        LibraryLost: "It is no longer found, and a passing build does less.",
        SupplierLost: "A passing build lost a check or a feature that it supplied.",
        ToolkitTargets: "A passing build lost the GPU targets that lie beyond this toolkit's range.",
    }
    Strong 80 {
        Named: "The message names it as code, with a version, or in advice.",
        RuntimeDeprecation: "A deprecation speaks of the interpreter.",
        DeprecationClass: "The class of a deprecation is its own.",
    }
    Strong 80 { Conflict: "The installer reports a new conflict, where things went wrong.", }
    Strong 75 {
        OptionGoverns: "The option governs what the diagnostic is about.",
        FlagNamed: "The diagnostic names a flag that the option gained or lost.",
        OptionSetsWarnings: "The option, and no other change, decides which warnings count.",
        DependsOnGpu: "The error depends on which GPU the code is for.",
    }
    Strong 70 { RequirementMoved: "Nothing meets a requirement that its old version did not meet either.", }
    Strong 70 { NeedsMissing: "Its code asks for something that the environment lacks.", }
    Strong 70 { DoesNotCompile: "The same compiler refuses its new source.", }
    Strong 70 { CalledInSource: "The message is about a call to it on the failing line.", }
    Strong 70 {
        CompilerWarning: "Whether the warning fires depends on the compiler.",
        StandardHeaders: "A standard name is missing from the compiler's headers.",
        CompilerDialect: "The error depends on the compiler's default dialect.",
        DriverRejects: "The compiler rejects how it is called.",
        BuildPolicy: "The message is about a policy of the build system.",
        BuildModuleDeprecated: "One of the build system's own modules is deprecated.",
        RuntimeSyntax: "Which syntax is valid depends on the interpreter.",
        PackageSyntax: "Its code has syntax that the interpreter does not accept.",
        ToolkitInterface: "The error names a GPU toolkit's interface, across a major step.",
        HeaderRefuses: "Its header stops the build with `#error`.",
        RuntimeInterface: "The error names the interpreter's C interface.",
        RuntimeRequired: "A package requires another version of the interpreter.",
    }
    Strong 70 { FeatureReason: "The build gives it as the reason for switching a feature.", }
    Strong 65 {
        HeaderFails: "The same source no longer compiles, and the error is in its header.",
        DeclarationMoved: "The same source no longer fits what its header declares.",
        SystemSymbol: "The same source no longer links, for want of a symbol of the C library.",
        InputRefused: "The generator refuses a file that is as it was.",
    }
    Strong 65 {
        InheritedFromRuntime: "A missing method was inherited from the standard library.",
        CallerMoved: "Its code no longer fits a class of a package that did not change.",
        PluginLeftBehind: "A plugin that did not change no longer fits it.",
        ClassInterface: "Its class lacks a member, or refuses a call.",
    }
    Strong 60 { IssuedDeprecation: "The deprecation was issued by its code.", }
    Strong 60 { MessageIsNew: "The message is in its new release, and not in its old one.", }
    Medium 60 { UnlistedModule: "A module is missing, and a package of this name usually supplies it.", }
    Medium 55 { PartlyNamed: "Its name is part of a longer name in the message.", }
    Medium 55 { Strictness: "The option decides which warnings count, beside a new compiler.", }
    Medium 31 { ImportedOnLine: "The failing line uses a name that the project imports from it.", }
    Medium 40 {
        SystemName: "The error is about a name of the C library.",
        GeneratedFile: "The error is in a file that it reads or writes.",
        CheckNames: "A check or a feature that was lost is named after it.",
        ToolkitMayChoose: "A GPU target was lost that no command took away.",
    }
    Medium 36 {
        NamedInPassing: "The message names it, but in data or in a list.",
        Mentioned: "Its name is a word in the message.",
        OptionWord: "The message has a telling word of the option's name.",
    }
    Medium 34 {
        MayHaveWarned: "An old warning of what now fails may be its own.",
        RemovalDue: "The old build warned of a removal in a version that it reaches.",
    }
    Medium 32 {
        OptionTopic: "The option bears on what the diagnostic is about.",
        ToolOrOption: "The diagnostic depends on the tool, but an option accounts for it too.",
        AgeOldWarning: "The compiler reports a warning that older ones have too.",
        CompilerSymbols: "The linker's complaint is about symbols that the compiler decides on.",
        BuildCommand: "The build system does not know a command.",
        ScriptRefused: "A build tool or an assembler objects to its own input.",
        LinkerDecides: "The message is about what the linker accepts.",
        SameSourceRefused: "The same source breaks a rule of the language, and no declaration is in question.",
        ToolkitName: "The error names a GPU toolkit's interface.",
        Unsatisfiable: "No release of it meets the requirement.",
        NoRelease: "No release of a package could be found for this interpreter.",
        BuildBackend: "The message is about a built package, and it builds packages.",
    }
    Medium 47 {
        UnlistedBuilder: "The error arose in its code, in a build environment that is not listed.",
        RaisingFrame: "The error arose in its code.",
        DeclaringHeader: "The error is about what its headers or source declare.",
        RaisedInRuntime: "The error arose in the standard library.",
    }
    Medium 31 { InSource: "The failing line uses it.", }
    Medium 26 {
        NamesakeClass: "A class lacks a member or refuses a call, and it has one of that name.",
        ClassNamed: "The message names a class, and it has one of that name.",
        ClassInSource: "The failing line uses a class, and it has one of that name.",
    }
    Medium 26 {
        NotFound: "It is no longer found.",
        NoLongerAskedFor: "The old build asked for it, and a passing build lacks it.",
        MovedWithFeature: "It came or went together with a feature.",
    }
    Medium 22 { AnnouncedVersion: "The message speaks of a version that it reaches.", }
    Weak 15 { UsedByFailingCode: "The code that failed, or code that it calls, uses it.", }
    Medium 22 { IncludingHeader: "Its header brings in the header that fails.", }
    Weak 24 { TestMachinery: "It runs the tests, and the error is about how they are collected or set up.", }
    Weak 12 { LineIsNew: "Its line that failed is in its new release, and not in its old one.", }
    Weak 17 {
        TestNamed: "The test that failed is named after it.",
        PluginTopic: "It extends the step's program, and the message speaks of what it deals with.",
    }
    Weak 20 { Complainant: "It is the step's program, and complains in its own words.", }
    Weak 18 { UnrelatedConflict: "The installer reports a new conflict elsewhere.", }
    Weak 18 { Switched: "It switched a feature.", }
    Weak 18 {
        DeviceCode: "The error is in device code, now compiled for this GPU too.",
        TargetDropped: "Code for this GPU is no longer built.",
        CodeGeneration: "The option changes the code that is generated.",
    }
    Weak 14 {
        Dependency: "The package that crashed requires it.",
        PluginHost: "The package that crashed extends it.",
    }
    Weak 14 {
        UsedLibrary: "The error is about a declaration, and the build asks for its headers.",
        RunsCheck: "A check that no longer passes is compiled or linked with it.",
    }
    Weak 14 { BeingBuilt: "The error arose while it was being built.", }
    Weak 14 { ExceptionClass: "The class of the exception or warning is its own.", }
    Weak 12 {
        InstallsForRuntime: "An install failed, and what can be installed depends on it.",
        Program: "It is the step's program.",
    }
    Weak 11 {
        WarnedCall: "The warning is about a call in its code.",
        CallingFrame: "It called the code in which the error arose.",
    }
    Weak 14 { Imported: "The modules that failed import it, or import others that do.", }
    Weak 12 { BehindImport: "A package that the failing code imports requires it.", }
    Weak 9 { Messenger: "It is the tool that met the error, and no more is known.", }
    Weak 9 { JudgesSource: "Which code or scripts are accepted depends on it.", }
    Weak 20 { ProjectNamesake: "The project is named after it, as an extension is.", }
    Weak 9 { WentBack: "It was downgraded.", }
    Weak 8 { JustReleased: "It was released in the two weeks before the build.", }
    Weak 6 {
        ProgramPart: "The step's program relies on it.",
        GeneratesCode: "It compiles the code that behaves differently.",
    }
    Weak 5 {
        RunsTheCode: "It is the interpreter of the code that failed.",
        OuterFrame: "The error passes through its code.",
    }
    Weak 10 {
        Requested: "The project asks for it by name.",
        LookedFor: "The build is configured with it.",
    }
    Weak 8 {
        LauncherFrame: "The error passes through it, as every error does.",
        DistantDependency: "The package that crashed needs it indirectly, or seldom calls it.",
        Runner: "It is the step's program, but only runs other code.",
    }
    Weak 3 { NeverDefined: "The missing name would be its own, but its old release lacks it too.", }
    TieBreak 17 { StepSize: "The size of its version step.", }
}

/// Where one clue gives one of the rules in `by`, its findings under the rules in `of` give way.
pub struct Silence {
    pub by: &'static [&'static [Rule]],
    pub of: &'static [&'static [Rule]],
    pub whose: Whose,
    /// The rule that they count as instead, if they still count.
    pub leaves: Option<Rule>,
}

/// Whose findings give way.
#[derive(Clone, Copy)]
pub enum Whose {
    Anyones,
    /// Those of a change that has one of `by` itself.
    Own,
    /// Those of a change that has none of `by` itself.
    Others,
}

const MISSING: &[Rule] = &[MissingFromRuntime, MissingModule, MissingFile];
const NAMED: &[Rule] = &[Named, RuntimeDeprecation, DeprecationClass];
const LESS_NAMED: &[Rule] =
    &[PartlyNamed, NamedInPassing, Mentioned, ClassNamed, ExceptionClass, AnnouncedVersion];
const OPTIONS: &[Rule] = &[OptionGoverns, FlagNamed, OptionSetsWarnings, DependsOnGpu];
const CLAIMS: &[&[Rule]] = &[MISSING, NAMED, OPTIONS, &[WarnedBefore]];
const TOOLS_OWN: &[Rule] = &[
    CompilerWarning,
    StandardHeaders,
    CompilerDialect,
    DriverRejects,
    BuildPolicy,
    BuildModuleDeprecated,
    RuntimeSyntax,
    PackageSyntax,
];

/// Applied from the top, so that a silenced finding silences nothing below.
pub const SILENCES: &[Silence] = &[
    // A missing module's message may quote the loader, but the module is what is missing.
    Silence {
        by: &[&[MissingFromRuntime, MissingModule, NeedsMissing]],
        of: &[&[MissingFile]],
        whose: Whose::Anyones,
        leaves: None,
    },
    // Once it is known whose module is missing, other names only say who wanted it.
    Silence {
        by: &[MISSING],
        of: &[NAMED, LESS_NAMED, &[CalledInSource, InSource, ClassInSource, ImportedOnLine]],
        whose: Whose::Anyones,
        leaves: None,
    },
    // To go back would not bring the name back.
    Silence {
        by: &[&[NeverDefined]],
        of: &[MISSING, &[RaisingFrame]],
        whose: Whose::Own,
        leaves: None,
    },
    // The class is the word that would be counted again.
    Silence {
        by: &[&[
            InheritedFromRuntime,
            CallerMoved,
            PluginLeftBehind,
            ClassInterface,
            NamesakeClass,
        ]],
        of: &[&[RuntimeDeprecation, Mentioned, ClassNamed]],
        whose: Whose::Own,
        leaves: None,
    },
    // A package may hand on the class of another, which is then the one that refuses the call.
    Silence {
        by: &[&[ClassInterface, NamesakeClass]],
        of: &[&[CalledInSource]],
        whose: Whose::Others,
        leaves: Some(InSource),
    },
    // A warning that depends on the compiler may quote any library's types.
    Silence {
        by: &[&[CompilerWarning, WarningBecameError]],
        of: &[&[Named, CalledInSource, SystemName]],
        whose: Whose::Others,
        leaves: Some(NamedInPassing),
    },
    Silence {
        by: &[&[CompilerDialect], OPTIONS],
        of: &[&[HeaderFails, DeclarationMoved]],
        whose: Whose::Others,
        leaves: Some(DeclaringHeader),
    },
    // An error that names an option, a target or a library is theirs, whoever prints it.
    Silence {
        by: CLAIMS,
        of: &[TOOLS_OWN, &[AgeOldWarning, CompilerSymbols, BuildCommand, RunsTheCode]],
        whose: Whose::Others,
        leaves: Some(Messenger),
    },
    Silence {
        by: &[
            MISSING,
            NAMED,
            OPTIONS,
            &[WarnedBefore, HeaderFails, DeclarationMoved, SystemSymbol],
        ],
        of: &[&[SameSourceRefused, ScriptRefused, LinkerDecides, JudgesSource, UsedLibrary]],
        whose: Whose::Anyones,
        leaves: None,
    },
    Silence { by: CLAIMS, of: &[&[HeaderRefuses]], whose: Whose::Anyones, leaves: None },
    Silence {
        by: &[&[OptionTopic, Strictness]],
        of: &[TOOLS_OWN],
        whose: Whose::Anyones,
        leaves: Some(ToolOrOption),
    },
    // Only with the options as they were is it the compiler that made an error of a warning.
    Silence { by: &[OPTIONS], of: &[&[WarningBecameError]], whose: Whose::Anyones, leaves: None },
];

/// The strong rules that a slip in newly written native code would meet just as well.
pub const FIT_A_MISTAKE: &[Rule] = &[
    MissingFile,
    Named,
    CalledInSource,
    CompilerWarning,
    StandardHeaders,
    CompilerDialect,
    ToolkitInterface,
    RuntimeInterface,
    IssuedDeprecation,
];

/// How far the first suspect must lead to be `likely`, if the second has no strong evidence.
pub const LEAD: u32 = 25;
pub const LEAD_OVER_STRONG: u32 = 45;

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

/// The percentage of [`Rule::StepSize`] that each step is worth.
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
