//! Credentials that are known by their own shape, or by their place in a URL or a command.

use std::ops::Range;

use regex::Regex;

use super::is_reference;
use crate::text::pattern;

/// A pattern whose one group that matches is the secret.
struct Shape {
    /// The pattern is tried, and so compiled, only for text with one of these and with `needs`.
    hints: &'static [&'static str],
    needs: &'static str,
    pattern: fn() -> &'static Regex,
}

const RULES: &[Shape] = &[
    // A password, or a token in place of the user. Neither a port nor an image's tag is one.
    Shape {
        hints: &["://"],
        needs: "@",
        pattern: || {
            pattern!(concat!(
                r"(?i-u:https?|ftps?)://(?:([^/ \t\n:]+):x-oauth-basic@",
                r#"|[^/ \t\n:"]*:([^/ \t\n"]+)@|([A-Za-z0-9._~%+=-]+):?@"#,
                r#"|[^/ \t\n:"@\[]+:([0-9]*[A-Za-z+=][^ \t\n"@:]*)@)"#,
                r#"|(?-u:\b)(?:docker|oci|file)://|[a-z0-9]://[^/ \t\n:"]*:([^/ \t\n"]+)@"#
            ))
        },
    },
    Shape {
        hints: &["://"],
        needs: "/t/",
        pattern: || pattern!(r"://[^/ ]+/t/([A-Za-z0-9-]{16,})"),
    },
    Shape {
        hints: &["curl "],
        needs: "-u",
        pattern: || pattern!(r#"curl (?:[^;|&\n]* )?(?:-u|--user)[ =]*["']?[^ :]+:([^ \t\n"']+)"#),
    },
    Shape {
        hints: &["login ", "twine up"],
        needs: " -p ",
        pattern: || pattern!(r"(?:login|twine upload) (?:[^;|&\n]* )?-p +([^ \t\n]+)"),
    },
    Shape {
        hints: &["login "],
        needs: " password ",
        pattern: || pattern!(r"machine [^ ]+ +login [^ ]+ +password +([^ \t\n]+)"),
    },
    Shape {
        hints: &["anaconda -t", "http-basic.", "pypi-token."],
        needs: " ",
        pattern: || {
            pattern!(r"(?:anaconda -t|http-basic\.[^ ]+ +[^ ]+|pypi-token\.[^ ]+) +([^ \t\n]+)")
        },
    },
    Shape {
        hints: &["uthorization", "UTHORIZATION", "Bearer "],
        needs: "",
        pattern: || {
            pattern!(concat!(
                r#"(?i-u:authorization["']?: *["']?(?:(?:basic|bearer|token) +)?)([^ \t\n"']{8,})"#,
                r"|Bearer +([A-Za-z0-9._~+/=-]{16,})"
            ))
        },
    },
    Shape {
        hints: &[
            "ghp_",
            "gho_",
            "ghs_",
            "ghu_",
            "github_pat_",
            "glpat-",
            "pypi-Ag",
            "AKIA",
            "xoxb-",
            "eyJ",
        ],
        needs: "",
        pattern: || {
            pattern!(concat!(
                r"((?:gh[posu]_[A-Za-z0-9]|github_pat_|glpat-|pypi-Ag|xoxb-)[A-Za-z0-9_-]{15,}",
                r"|AKIA[A-Z0-9]{16}|eyJ[A-Za-z0-9_-]+\.eyJ[A-Za-z0-9_-]+\.[A-Za-z0-9_-]+)"
            ))
        },
    },
];

pub fn hints() -> impl Iterator<Item = &'static &'static str> {
    RULES.iter().flat_map(|rule| rule.hints)
}

pub fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    let applies = |rule: &&Shape| {
        rule.hints.iter().any(|hint| text.contains(hint)) && text.contains(rule.needs)
    };
    let found = RULES.iter().filter(applies).flat_map(|rule| (rule.pattern)().captures_iter(text));
    let secrets = found.filter_map(|groups| groups.iter().skip(1).flatten().next());
    let is_secret = |value: &str| value != "git" && !is_reference(value.trim_matches(['"', '\'']));
    secrets.filter(move |secret| is_secret(secret.as_str())).map(|secret| secret.range())
}
