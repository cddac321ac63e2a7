//! `check --format github`: annotations, and then the text report for the job's log.

use super::{Check, rows::sentence};
use crate::report::{Screen, inert};
use crate::text::clip;

/// GitHub keeps this many annotations of each severity in a step, and 4,096 characters of each.
const MOST: usize = 10;
const LONGEST: usize = 4000;

pub fn render(check: &Check) -> String {
    let sentences = |judged| check.rows(judged).iter().map(sentence).collect::<Vec<_>>();
    let mut errors = sentences(&check.verdict.violations);
    let warnings = [sentences(&check.verdict.warnings), check.verdict.unused.clone()].concat();
    if let (Some(first), Some(command)) = (errors.first_mut(), check.accept_command()) {
        first.push_str(&format!("\nTo accept: {command}"));
    }
    annotations("error", &check.word(), errors)
        + &annotations("warning", "warning", warnings)
        + &check.document().text(Screen::default())
}

/// Those that GitHub would drop share the last annotation.
fn annotations(severity: &str, title: &str, mut messages: Vec<String>) -> String {
    if messages.len() > MOST {
        let rest = messages.split_off(MOST - 1);
        messages.push(format!("{} more:\n{}", rest.len(), rest.join("\n")));
    }
    let line = |message: &String| {
        let data = inert(&clip(message, LONGEST))
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A");
        format!("::{severity} title=builddrift {title}::{data}\n")
    };
    messages.iter().map(line).collect()
}
