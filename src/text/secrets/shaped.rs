//! Credentials that are known by their own shape, or by their place in a URL or a command.

use std::ops::Range;

use regex::Regex;

use super::is_reference;
use crate::text::{contains_any, pattern};

/// A pattern whose one group that matches is the secret.
struct Shape {
    /// The pattern is tried, and so compiled, only for text with one of these and with `needs`.
    hints: &'static [&'static str],
    needs: &'static str,
    pattern: fn() -> &'static Regex,
}

/// One word of a command, quoted or not, that is no option.
macro_rules! word {
    () => {
        r#"(?:"([^"\n]+)"|'([^'\n]+)'|([^ \t\n-][^ \t\n]*))"#
    };
}

/// The word that follows a program's option.
macro_rules! after_option {
    ($hints:expr, $option:literal) => {
        Shape {
            hints: &$hints,
            needs: "",
            pattern: || pattern!(concat!("(?:", $option, ")", word!())),
        }
    };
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
    // The same with no scheme, as proxies and databases are given: `ci:secret@host:3128`.
    Shape {
        hints: &["@"],
        needs: ":",
        pattern: || {
            pattern!(concat!(
                r#"(?:^|[ ="']|\\/)(?:mailto:|[A-Za-z0-9._\\-]+:([^ \t\n"'/:][^ \t\n"'/]*)@"#,
                r"(?:[A-Za-z0-9.-]+\.[a-z]{2,}(?-u:\b)|[A-Za-z0-9.-]+:[0-9]{2,5}(?-u:\b)|[0-9]+(?:\.[0-9]+){3}|tcp\(|localhost))"
            ))
        },
    },
    // A URL that is percent-encoded, as the parameter of another.
    Shape {
        hints: &["%3A", "%3a", "%3D", "%3d"],
        needs: "%",
        pattern: || {
            pattern!(concat!(
                r"(?i-u:%3A(?:%2F%2F|//)(?:[a-z0-9._~+-]*%3A([a-z0-9._~%+!*-]+)|([a-z0-9._~+-]+))(?:%40|@)",
                r"|(?:token|password|secret|key|sig|signature)%3D([a-z0-9._~+-]{8,}))"
            ))
        },
    },
    Shape {
        hints: &["://"],
        needs: "=",
        pattern: || pattern!(r"[?&](?:key|auth|code|pass|pwd|pw)=([A-Za-z0-9._~%+/=-]{8,})"),
    },
    // Whoever knows a webhook's address may use it.
    Shape {
        hints: &["hook"],
        needs: "://",
        pattern: || {
            pattern!(concat!(
                r#"://(?:hooks?\.[^/ ]+|[^ "']*/(?:(?:build_|web)?hooks?|webhookb2))(?:/[A-Za-z0-9]{1,15})*"#,
                r"/([A-Za-z0-9_@-]{16,}(?:/[A-Za-z0-9_@-]+)*)(?:$|[^A-Za-z0-9_@.-])"
            ))
        },
    },
    Shape {
        hints: &["/bot"],
        needs: "://",
        pattern: || pattern!(r"/bot[0-9]+:([A-Za-z0-9_-]{16,})"),
    },
    Shape {
        hints: &["curl ", "http ", "smbclient ", "lftp "],
        needs: " -",
        pattern: || {
            pattern!(concat!(
                r"(?:curl|http|smbclient|lftp) (?:[^;|&\n]* )?(?:-[a-zA-Z]*[uU]|-a|--(?:proxy-)?user)[ =]*",
                r#"(?:"[^ :%,"]+[:%,]([^"\n]+)|'[^ :%,']+[:%,]([^'\n]+)|[^ :%,-][^ :%,]*[:%,]([^ \t\n"'/][^ \t\n"']*))"#
            ))
        },
    },
    after_option!(
        ["login ", "twine up", "sshpass ", "mongo", "security "],
        r"(?:login|twine upload|mongo[a-z]*|security [a-z-]+) (?:[^;|&\n]* )?-p[ =]+|sshpass +-p *|docker login (?:[^;|&\n]* )?-p"
    ),
    // With a space after it, MySQL's `-p` asks for the password.
    after_option!(
        ["mysql", "mariadb", "7z ", "7za "],
        r"(?:^|[ /])(?:mysql[a-z]*|mariadb[a-z-]*|7za?) (?:[^;|&\n]* )?-p"
    ),
    after_option!(
        ["sqlcmd ", "zip ", "security "],
        r"(?:sqlcmd|zip|security import) (?:[^;|&\n]* )?-P +"
    ),
    after_option!(
        ["codecov", "vercel ", "anaconda "],
        r"(?:codecov[^ ]*|vercel|anaconda) (?:[^;|&\n]* )?-t +"
    ),
    after_option!(["redis-cli "], r"redis-cli (?:[^;|&\n]* )?-a +"),
    after_option!(["ldap"], r"ldap(?:search|add|modify|delete) (?:[^;|&\n]* )?-w +"),
    after_option!(["nuget"], r"nuget(?:\.exe)? push (?:[^;|&\n]* )?-k +"),
    after_option!(["signtool"], r"signtool[^ ]* (?:[^;|&\n]* )?/p +"),
    after_option!(["pass:"], r" -(?:pass[a-z]*|k) pass:"),
    after_option!(
        ["cargo login ", "vault login ", "snyk auth "],
        r"(?:cargo login|vault login|snyk auth) +"
    ),
    after_option!(["htpasswd "], r"htpasswd -[a-zA-Z]*b[a-zA-Z]* +[^ ]+ +[^ ]+ +"),
    after_option!(
        ["http-basic.", "pypi-token."],
        r"(?:http-basic\.[^ ]+ +[^ ]+|pypi-token\.[^ ]+) +"
    ),
    Shape {
        hints: &["--password-stdin", "--with-token", "chpasswd", "sudo -S"],
        needs: "echo ",
        pattern: || {
            pattern!(concat!(
                r"echo +(?:-n +)?",
                word!(),
                r" *\|[^;|&\n]*(?:--password-stdin|--with-token|chpasswd|sudo -S)"
            ))
        },
    },
    Shape {
        hints: &["login "],
        needs: " password ",
        pattern: || pattern!(r"machine [^ ]+ +login [^ ]+ +password +([^ \t\n]+)"),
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
    RULES.iter().flat_map(|rule| rule.hints).chain(SHORT_OPTIONS)
}

pub fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    let applies = |rule: &&Shape| text.contains(rule.needs) && contains_any(text, rule.hints);
    let found = RULES.iter().filter(applies).flat_map(|rule| (rule.pattern)().captures_iter(text));
    let secrets = found.filter_map(|groups| groups.iter().skip(1).flatten().next());
    let is_secret = |value: &str| value != "git" && !is_reference(value.trim_matches(['"', '\'']));
    secrets
        .filter(move |secret| is_secret(secret.as_str()))
        .map(|secret| secret.range())
        .chain(random_arguments(text))
}

/// The letters that most programs give to a password, a token, a key or a login.
const SHORT_OPTIONS: &[&str] = &[" -p ", " -P ", " -t ", " -k ", " -u ", " --user"];

/// What such an option of any program takes, if it looks made to be hard to guess.
fn random_arguments(text: &str) -> Vec<Range<usize>> {
    if !contains_any(text, SHORT_OPTIONS) || text.contains("mkdir ") {
        return Vec::new();
    }
    let argument = pattern!(
        r#" (?:-[pPtk] +["']?|(?:-u +|--user[ =])["']?[^ :]+:)([A-Za-z0-9_+!@#%^*-]{10,})(?:$|[ \n"'])"#
    );
    let is_random = |word: &str| {
        let has = |class: fn(&u8) -> bool| word.as_bytes().iter().any(class);
        let is_uuid = word.len() == 36 && word.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
        is_uuid
            || (has(u8::is_ascii_uppercase)
                && has(u8::is_ascii_lowercase)
                && has(u8::is_ascii_digit))
    };
    let words = argument.captures_iter(text).filter_map(|groups| groups.get(1));
    words.filter(|word| is_random(word.as_str())).map(|word| word.range()).collect()
}
