//! What a line looks like, whichever program printed it.

use crate::text::{lists, pattern};

/// How many words into a line its label may stand.
const LABEL_WORDS: usize = 3;

const ERROR_LABELS: &str = "error Error ERROR ERR ERRO err fatal Fatal FATAL CRITICAL SEVERE";
const LESSER_LABELS: &str = "warning Warning WARNING warn WARN notice NOTICE note Note NOTE hint \
    help DEPRECATION deprecated INFO info DEBUG debug TRACE";
const COMPLAINING: &str = "error errors fail fails failed failure failing fatal cannot can't \
    couldn't unable denied refused invalid illegal missing unknown unexpected unexpectedly \
    unrecognized unsupported undefined unresolved unauthorized forbidden expected mismatch \
    incompatible conflict crashed aborted abort exception exceeded timeout assertion assert would \
    violation violations broken incorrect wrong";

/// From the least telling to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// A blank, a rule, quoted source or a frame of a stack: a part of what stands near it.
    Filler,
    /// Progress, or a test that passed: the program went on.
    Routine,
    Warning,
    Plain,
    /// It passes a failure on, counts failures, or says where to read more.
    Closing,
    /// An exception or message that only names a command that failed.
    Relayed,
    /// `cannot open the cache`
    Worded,
    /// `12:00:01 ERROR no reply`
    Logged,
    /// `a.go:3:1: unused import`
    Finding,
    /// `error: no such target`
    Labelled,
    /// `java.io.IOException: closed`
    Exception,
    /// `a.ts(3,1): error TS1005: ';' expected`
    Placed,
    /// `1) adds two numbers`, which is a failed test only if a complaint follows.
    Numbered,
    /// `--- FAIL: TestSum`
    FailedTest,
}

impl Shape {
    pub fn of(line: &str) -> Shape {
        let text = without_level(line).trim();
        // A box may be drawn around a report.
        let text = text.strip_prefix("│ ").filter(|it| it.starts_with("Error")).unwrap_or(text);
        if let Some(quoted) = after_named_label(text) {
            // Each line has the label, even a field such as `code 1`.
            return match Shape::of_message(quoted) {
                Shape::Filler => Shape::Filler,
                _ if quoted.split_whitespace().count() <= 2 => Shape::Closing,
                Shape::Plain | Shape::Worded => Shape::Labelled,
                shape => shape,
            };
        }
        Shape::of_message(text)
    }

    fn of_message(text: &str) -> Shape {
        let words: Vec<&str> = text.split_whitespace().collect();
        let labelled = |labels| words.iter().position(|word| lists(labels, bare(word)));
        let (error, lesser) = (labelled(ERROR_LABELS), labelled(LESSER_LABELS));
        let is_lesser = lesser.is_some_and(|at| {
            (at == 0 || is_marked(words[at]) || starts_with_place(text))
                && error.is_none_or(|error| at < error)
        });
        let has_label = error.is_some_and(|at| match words[at] {
            "error" => at == 0 || (at < LABEL_WORDS && starts_with_place(text)),
            word => word.ends_with(':') || (at < LABEL_WORDS && is_marked(word)),
        });
        let message = after_label(text);
        match () {
            () if is_filler(message) && !text.ends_with(':') => Shape::Filler,
            () if has_passed(text) => Shape::Routine,
            () if is_exception(message) => Shape::Exception,
            () if is_lesser || is_warning(text) => Shape::Warning,
            () if starts_with_place(message) && (has_label || text.starts_with("e: ")) => {
                Shape::Placed
            }
            () if is_closing(message) => Shape::Closing,
            () if is_failed_test(text, &words) => Shape::FailedTest,
            () if pattern!(r"^[0-9]{1,3}\)(?: |$)").is_match(text) => Shape::Numbered,
            () if error.is_some() && has_clock(text) => Shape::Logged,
            () if has_label || is_crash(text) => Shape::Labelled,
            () if is_finding(text) => Shape::Finding,
            () if complains(text, &words) => Shape::Worded,
            () => Shape::Plain,
        }
    }
}

/// How far a line is indented, behind the level that a build tool puts before every line.
pub fn indent(line: &str) -> usize {
    let text = without_level(line);
    text.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

fn without_level(line: &str) -> &str {
    ["[info] ", "[INFO] "].iter().find_map(|level| line.strip_prefix(level)).unwrap_or(line)
}

/// What follows `npm ERR!` and its like, with which a wrapper starts each line of its report.
pub fn after_named_label(text: &str) -> Option<&str> {
    let label = pattern!(r"^(?:(?:[a-z-]+ ERR!|npm error)(?: +|$))+").find(text)?;
    Some(&text[label.end()..])
}

fn after_label(text: &str) -> &str {
    let label = pattern!(r"^(?:\[?(?:error|Error|ERROR)(?:\]:?|:| in|$)|e:|info ) *").find(text);
    label.map_or(text, |label| &text[label.end()..])
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}

/// Whether a word is set off as a label is: `error:`, `[error]` or `ERROR`.
fn is_marked(word: &str) -> bool {
    word.ends_with([':', ']']) || !word.contains(char::is_lowercase)
}

fn is_filler(text: &str) -> bool {
    let quoted = pattern!(concat!(
        r"^(?:>? *[0-9]+ *[|│]|[|│]|at [^ ]+.*[0-9)]$|from [^ ]+:[0-9]+|File .*, line [0-9]",
        r"|#[0-9]+ |\.\.\. [0-9]+ |--> |(?:[A-Za-z]+ )?(?i-u:(?:stack|back)?trace(?:back)?)[: ]",
        r"|/[^ ]+:[0-9]+(?: \+0x[0-9a-f]+)?$|[^ ]+:[0-9]+(?::in [`'][^']*'$| \([A-Za-z_]+\)$))",
    ));
    !text.contains(char::is_alphanumeric) || quoted.is_match(text)
}

fn has_passed(text: &str) -> bool {
    let passed = pattern!(concat!(
        r"^(?:[✓✔√○]|ok[ \t]|(?:--- )?(?:PASS|SKIP)|=== [A-Z]+ |\[ +(?:OK|RUN) +\]|\[\+\] )",
        r"|[ .](?:ok|OK|PASS|PASSED|Passed|SKIP|SKIPPED|Skipped|XFAIL)(?: +\[ *[0-9]+%\])?$",
        r"| Passed +[0-9.]+ sec$|^-- .* - (?:not found|Failed)$|^checking .*\.\.\. ",
        r"|[:.] (?:ok|OK|PASS|PASSED|passed) \(|\.\.\. (?:expected failure|skipped .*)$",
    ));
    let counts = pattern!(concat!(
        r"(?i-u:(?:^|[ (])([0-9]+) (?:tests? )?(?:errors?|fail(?:ures?|ed))\b",
        r"|(?:errors|failures|failed|fail)[:=] *([0-9]+))",
    ));
    let mut counts = counts.captures_iter(text).map(|found| found.extract::<1>().1[0]).peekable();
    passed.is_match(text) || (counts.peek().is_some() && counts.all(|count| count == "0"))
}

fn is_warning(text: &str) -> bool {
    pattern!(r"[a-z]Warning: |^[Ww]: |^warning\[").is_match(text)
}

fn is_exception(text: &str) -> bool {
    let thrown = pattern!(concat!(
        r#"^(?:Uncaught |Caused by: |Exception in thread "[^"]*" |Unhandled [a-zA-Z]+[.:] |\*\* \()?"#,
        r"(?:[A-Za-z0-9_$]+(?:\.|::|\\))*[A-Z][A-Za-z0-9]*(?:Error|Exception|Failure)",
        r"(?: \[[A-Z_]+\])?(?: ?:(?: |$)|\) | at |$)|^panic: |: .* \([A-Z][A-Za-z:]*Error\)$",
    ));
    thrown.is_match(text)
}

fn starts_with_place(text: &str) -> bool {
    let place = pattern!(concat!(
        r"^(?:[^ ]*[^ .0-9][^ .]*\.[A-Za-z][A-Za-z0-9+]*(?::\[?|\(|: line )[0-9]+",
        r"|[0-9]+:[0-9]+[ \t])",
    ));
    place.is_match(text) && !text.starts_with("http")
}

fn is_finding(text: &str) -> bool {
    let ends_with_place = pattern!(concat!(
        r" at (?:[^ ]+ )?lines? [0-9]|^(?:In|Diff in) [^ ]+(?: line |:)[0-9]+:$",
        r"|^(?:[A-Z]{1,4}[0-9]{3,4}|Line [0-9]+:[0-9]+:) | \([A-Za-z_]+\.[a-z]+:[0-9]+\)$",
    ));
    (starts_with_place(text) && text.contains([' ', '\t'])) || ends_with_place.is_match(text)
}

fn is_closing(text: &str) -> bool {
    let closing = pattern!(concat!(
        // It passes on an exit status.
        r"exit(?:ed)?(?: with)?(?: error| non-zero| exit)*(?: code| status| value)?[: ]+\(?-?[0-9]",
        r"|returned (?:a non-zero|[0-9]+ exit)|(?-u:\b)commands? failed|^error code|lifecycle(?-u:\b)",
        r"|\*\*\* .*(?:error [0-9]|waiting)|(?:leaving|entering) directory|failed with: [a-z_]+$",
        r#"|^the command ".*" (?:failed|exited)"#,
        // It says that the whole has failed.
        r"|(?-u:\b)(?:build|compilation|tests?|test run|checks?|job|setup) (?:has )?",
        r"(?:failed|failures?|stopped|terminated)(?:[.!\]*]|, to |: [a-z ]+\.$| in [0-9]| with |$| \*)",
        r"|^failed to compile\.$|failed with errors|abort(?:ing|ed) due to|could not compile|errors occurred|aborted!$",
        r"|^[^a-z]*(?:fail(?:ed|ures?|ing)?|errors?)(?: tests?| examples| suites)?[^a-z]*$",
        // It counts.
        r"|(?:^|[,;:(|] *|found |with |[^ -~] )[0-9]+ (?:[a-z]+ )?",
        r"(?:errors?|problems?|failures?|failed|failing|offen[cs]es?|issues?)(?-u:\b)",
        r"|(?:failures|errors|failed|fail)[:=] *[0-9]+(?:[,)]|$)|^failed [0-9]+ |^there (?:was|were|are) ",
        // It says where to read more.
        r"|^[>*( ]*(?:for more |see |to see |re-?run |run with |please (?:refer|see|check the log)|visit ",
        r"|get more |try:|a complete log|\[help |total time|finished at)",
    ));
    closing.is_match(&text.to_ascii_lowercase())
        || pattern!(r"^FAIL\t|^FAILED(?:: | \()|^> Task .* FAILED$|\.\. FAILURE \[").is_match(text)
}

fn is_failed_test(text: &str, words: &[&str]) -> bool {
    let mark = pattern!(concat!(
        r"^(?:[✗✖✕✘❌]|● |not ok |\[-\] )|[.*]{2}Failed|^Failed [^ ]+.* \[[0-9<]|:[0-9]+: Failure$",
        r"|^[^A-Za-z]*(?:Failure ?[:(]|Fail\]|Failed test )|^_+ .* _+$",
        r"|^[A-Z][A-Za-z0-9_:]*#test.*:$|^ERROR: [^ ]+ \([^ ]+\)$",
    ));
    let is_verdict = |word: &&str| lists("FAIL FAILED FAILURE", bare(word));
    let has_verdict = words.iter().any(is_verdict) || words.last() == Some(&"ERROR");
    (has_verdict && !has_clock(text)) || (mark.is_match(text) && text != "● Console")
}

fn has_clock(text: &str) -> bool {
    pattern!(r"^.{0,30}[0-9]{2}:[0-9]{2}:[0-9]{2}").is_match(text)
}

/// What a shell or the system says of a program, or a program of its own end.
fn is_crash(text: &str) -> bool {
    let crash = pattern!(concat!(
        r": (?:command )?not found$|No such file or directory|Permission denied|core dumped",
        r"|(?:^|[0-9] )(?:Killed|Aborted|Terminated|Bus error|Illegal instruction|Abort trap)(?:$|  |:)",
        r"|went wrong|^ERR_[A-Z_]+ |^Error in |^[A-Z][a-z]+ [Ee]rror(?:$|!)|^curl: \(|^! [A-Z]",
        r"|: line [0-9]+: +[0-9]+ [A-Z]|^zsh: |^==[0-9]+== ?ERROR",
    ));
    crash.is_match(text)
}

fn complains(text: &str, words: &[&str]) -> bool {
    let phrase = pattern!(concat!(
        r"(?i-u:\b(?:could|does|did|do|is|are|was|were|can|has|have)(?: not|n't)\b|\bnot found\b",
        r"|\bno (?:such|tests|matching|space|[a-z._]+ found)\b|\btimed out\b|\bout of (?:date|memory|sync)\b",
        r"|\bmust \b|^expect\()",
    ));
    let is_complaint = |word: &&str| {
        !word.starts_with('-') && lists(COMPLAINING, &bare(word).to_ascii_lowercase())
    };
    words.iter().any(is_complaint) || phrase.is_match(text)
}
