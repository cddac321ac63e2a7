//! Masks the credentials that logs leak: in URLs, in options and in echoed variables.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use regex::{Captures, Regex};

use super::pattern;

const MASK: &str = "****";

/// A pattern whose `secret` group is masked, tried only on text that holds one of its hints.
struct Rule {
    hints: &'static [&'static str],
    pattern: fn() -> &'static Regex,
}

const RULES: &[Rule] = &[
    Rule { hints: &["://"], pattern: || pattern!(r"://(?:[^/ \t:@]*:)?(?<secret>[^/ \t]+)@") },
    Rule { hints: &["/t/"], pattern: || pattern!(r"://[^/ ]+/t/(?<secret>[A-Za-z0-9-]{16,})") },
    Rule {
        hints: &[
            "TOKEN",
            "oken",
            "SECRET",
            "ecret",
            "PASS",
            "assw",
            "assph",
            "KEY",
            "_key",
            "-key",
            "ikey",
            "Key",
            "CREDENTIAL",
            "redential",
            "_PAT",
            "_PWD",
            "_AUTH",
            "sig=",
            "ignature=",
        ],
        pattern: || {
            pattern!(concat!(
                r"(?:(?i-u:token|secret|password|passwd|passphrase|credentials?|(?:api|access|private|secret|auth|license)[_-]?key|signature)|_KEY|_PASS|_PAT|_PWD|_AUTH|[?&]sig)",
                r#"(?::[A-Z]+)?=(?<secret>"[^"]+"|'[^']+'|[^ \t\n&"'=][^ \t\n&"']*)"#
            ))
        },
    },
    Rule {
        hints: &[
            "TOKEN",
            "SECRET",
            "PASS",
            "KEY",
            "CREDENTIAL",
            "oken: ",
            "assword: ",
            "oken\"",
            "assword\"",
            "ecret\"",
        ],
        pattern: || {
            pattern!(concat!(
                r#"(?:(?:TOKEN|SECRET|PASSWORD|PASSWD|_PASS|_KEY|CREDENTIALS?)"?(?:: | = )|"[a-z_]*(?:token|password|secret)": ?|^[ \t]*[a-z_-]*(?:token|password): )"#,
                r#"(?<secret>"[^"]+"|[^ \t\n]+)"#
            ))
        },
    },
    Rule {
        hints: &["oken", "assw", "ecret", "-key"],
        pattern: || {
            pattern!(
                r#"--[a-z-]*(?:token|password|secret|api-key) +(?<secret>"[^"]+"|'[^']+'|[^ \t\n-][^ \t\n]*)"#
            )
        },
    },
    Rule {
        hints: &["curl ", "login ", "twine "],
        pattern: || {
            pattern!(
                r#"(?:curl .*(?:-u|--user) +["']?[^ :]+:|(?:login|twine) (?:.* )?-p +)(?<secret>[^ \t\n]+)"#
            )
        },
    },
    Rule {
        hints: &["uthorization", "UTHORIZATION"],
        pattern: || pattern!(r#"(?i-u:authorization): *(?:[A-Za-z]+ +)?(?<secret>[^ \t\n"']+)"#),
    },
    Rule {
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
        ],
        pattern: || {
            pattern!(
                r"(?<secret>(?:gh[posu]_|github_pat_|glpat-|pypi-Ag|xoxb-)[A-Za-z0-9_-]{16,}|AKIA[A-Z0-9]{16})"
            )
        },
    },
];

static HINTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .build(RULES.iter().flat_map(|rule| rule.hints))
        .expect("a few short literals fit the automaton")
});

/// The text with its credentials masked, or `None` if it holds none.
pub fn mask(text: &str) -> Option<String> {
    if !HINTS.is_match(text) {
        return None;
    }
    let mut masked: Option<String> = None;
    for rule in RULES {
        let current = masked.as_deref().unwrap_or(text);
        // Most URLs have no user part, and this spares compiling their pattern.
        let plain_url = rule.hints == ["://"] && !current.contains('@');
        if !plain_url && rule.hints.iter().any(|hint| current.contains(hint)) {
            let replaced = (rule.pattern)().replace_all(current, mask_match);
            if replaced != current {
                masked = Some(replaced.into_owned());
            }
        }
    }
    masked
}

fn mask_match(found: &Captures) -> String {
    let whole = found.get_match();
    let Some(secret) = found.name("secret").filter(|secret| !is_harmless(secret.as_str())) else {
        return whole.as_str().to_owned();
    };
    let text = whole.as_str();
    format!(
        "{}{MASK}{}",
        &text[..secret.start() - whole.start()],
        &text[secret.end() - whole.start()..]
    )
}

/// Switches, references to a variable and the user of an SSH URL give nothing away.
fn is_harmless(value: &str) -> bool {
    const WORDS: [&str; 10] = ["on", "off", "true", "false", "yes", "no", "none", "0", "1", "git"];
    let value = value.trim_matches(['"', '\'', ',', ')']);
    value.starts_with('$') || WORDS.iter().any(|word| value.eq_ignore_ascii_case(word))
}
