//! Which options govern what a diagnostic is about.

use regex::Regex;

use crate::text::pattern;

/// What a diagnostic is about, and the options that govern that.
pub struct Topic {
    pub name: &'static str,
    pub diagnostic: fn() -> &'static Regex,
    /// Parts of an option's name, or of a flag that it gained or lost.
    pub options: &'static [&'static str],
    pub weight: Weight,
}

#[derive(Clone, Copy)]
pub enum Weight {
    Strong,
    /// Strong, but for another compiler, which would account for it too.
    UnlessCompilerMoved,
    Medium,
}

pub const TOPICS: &[Topic] = &[
    Topic {
        name: "the language standard",
        diagnostic: || {
            pattern!(concat!(
                r"ISO C|[Cc]\+\+ ?[0-9][0-9a-z]|(?-u:\b)C[0-9]{2}(?-u:\b)|-std=|char8_t",
                r"|['‘](?:concept|requires|co_[a-z]+)['’]",
            ))
        },
        options: &["_STANDARD", "_EXTENSIONS", "_STD", "-std="],
        weight: Weight::Strong,
    },
    Topic {
        name: "what the standard library declares",
        diagnostic: || {
            pattern!(concat!(
                r"(?:member of|namespace) ['‘\x22]std['’\x22]|['‘]std::.* (?:is deprecated",
                r"|has not been declared)",
            ))
        },
        options: &["CXX_STANDARD", "CUDA_STANDARD", "-std=", "-stdlib="],
        weight: Weight::UnlessCompilerMoved,
    },
    Topic {
        name: "what the language has deprecated",
        diagnostic: || {
            pattern!(
                r"-W(?:error=)?(?:deprecated(?:\]|-enum|-vol|-this)|volatile|register|ambiguous-rev)"
            )
        },
        options: &["CXX_STANDARD", "-std="],
        weight: Weight::UnlessCompilerMoved,
    },
    Topic {
        name: "the standard library",
        diagnostic: || pattern!("std::|u8\""),
        options: &["CXX_STANDARD", "CUDA_STANDARD", "-std=", "-stdlib="],
        weight: Weight::Medium,
    },
    Topic {
        name: "position-independent code",
        diagnostic: || pattern!("-fPI[CE]|relocation R_"),
        options: &["SHARED", "STATIC", "POSITION_INDEPENDENT", "-fPI"],
        weight: Weight::Strong,
    },
    Topic {
        name: "a sanitizer",
        diagnostic: || pattern!("Sanitizer|runtime error:|__[a-z]+san_"),
        options: &["SANITI", "ASAN", "UBSAN", "TSAN", "-fsanitize"],
        weight: Weight::Strong,
    },
    Topic {
        name: "exceptions or run-time types",
        diagnostic: || pattern!("-f(?:no-)?(?:exceptions|rtti)|exceptions disabled"),
        options: &["EXCEPTIONS", "RTTI", "-fno-exceptions", "-fno-rtti"],
        weight: Weight::Strong,
    },
    Topic {
        name: "names that clash when files are compiled as one",
        diagnostic: || {
            pattern!("redefinition of|redeclared|conflicting (?:types|declaration)|is ambiguous")
        },
        options: &["UNITY"],
        weight: Weight::Strong,
    },
    Topic {
        name: "definitions that C may merge",
        diagnostic: || pattern!("multiple definition|duplicate symbol"),
        options: &["-fcommon", "-fno-common", "-fgnu89-inline"],
        weight: Weight::Strong,
    },
    Topic {
        name: "the standard library's ABI",
        diagnostic: || pattern!("undefined (?:reference|symbol).*(?:std::|abi:)"),
        options: &["CXX11_ABI", "-stdlib="],
        weight: Weight::Strong,
    },
    Topic {
        name: "which symbols are linked",
        diagnostic: || {
            pattern!(concat!(
                "undefined (?:reference|symbol)|multiple definition|cannot open shared",
                "|cannot find -l",
            ))
        },
        options: &[
            "SHARED",
            "STATIC",
            "VISIBILITY",
            "INTERPROCEDURAL",
            "LTO",
            "LINK",
            "RPATH",
            "-fvisibility",
            "-flto",
            "_ABI",
        ],
        weight: Weight::Medium,
    },
    Topic {
        name: "code that depends on optimisation or `NDEBUG`",
        diagnostic: || {
            pattern!(concat!(
                "-W(?:error=)?(?:maybe-uninit|unused-(?:but-set-)?variable|array-bounds",
                "|stringop)|Assertion .* failed",
            ))
        },
        options: &["BUILD_TYPE", "ASSERT", "-O", "NDEBUG"],
        weight: Weight::Medium,
    },
    Topic {
        name: "the build files that are generated",
        diagnostic: || pattern!("ninja: |No rule to make|[Gg]enerator|No targets specified"),
        options: &["CMAKE_GENERATOR"],
        weight: Weight::Medium,
    },
];
