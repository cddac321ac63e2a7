//! Hides what differs between two runs of the same thing.

use crate::text::pattern;

/// Without absolute paths and addresses.
pub fn places(text: &str) -> String {
    let volatile = pattern!(concat!(
        r#"(^|[ \t'"`(=\[<,]|-[IL])(?:[A-Za-z]:)?[/\\][^ \t'"`),:\]>]+"#,
        r"|0x[0-9a-fA-F]+|(?-u:\b)[0-9a-f]{8}[0-9a-f-]{4,}(?-u:\b)"
    ));
    volatile.replace_all(&text.replace(['‘', '’'], "'"), "$1#").into_owned()
}

/// Also without numbers, but for those inside a name such as `CMP0148` or `sm_70`.
pub fn numbers(text: &str) -> String {
    let number = pattern!(r"(^|[^A-Za-z0-9_])v?[0-9][0-9a-f.:TZ+-]*");
    number.replace_all(&places(text), "$1#").into_owned()
}

/// Also without what a message quotes, so that one complaint about many names is one group.
pub fn quotations(text: &str) -> String {
    let quoted = pattern!(r#"(^|[^A-Za-z])(?:'[^']*(?:'|$)|"[^"]*(?:"|$)|`[^`']*[`'])"#);
    quoted.replace_all(&numbers(text), "$1#").into_owned()
}

/// For a program's output, whose numbers may be its results: they stay, unless the line
/// tells of a time, a size, a version or progress.
pub fn measurements(text: &str) -> String {
    let measured = pattern!(concat!(
        r"[0-9] ?(?:%|(?:[mnu]?s|sec|secs|seconds|min|minutes|[kKMG]i?B|bytes|it/s)(?-u:\b))",
        r"|[0-9]:[0-9]{2}|[0-9]/[0-9]|[0-9]\.[0-9]+\.[0-9]|[0-9]{4}-[0-9]{2}-|[a-z]-[0-9]+\.[0-9]",
        r"|(?i-u:version|seed|pid|port|copyright|built on)"
    ));
    let masked = if measured.is_match(text) { numbers(text) } else { places(text) };
    masked.split_whitespace().collect::<Vec<_>>().join(" ")
}
