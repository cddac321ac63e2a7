//! `check --format junit`: a failed test for each violation.

use super::rows::Row;
use super::{Check, text};
use crate::report::page::Screen;

pub fn render(check: &Check) -> String {
    let advice: Vec<String> = check
        .advice()
        .into_iter()
        .flat_map(|step| [vec![step.title], step.lines].concat())
        .collect();
    let (failures, warnings) =
        (check.rows(&check.verdict.violations), check.rows(&check.verdict.warnings));
    let mut cases = Vec::new();
    for (at, row) in failures.iter().enumerate() {
        let r#type = if row.is_unverified { "unverified" } else { "drift" };
        let sentence = escaped(&row.sentence());
        // The advice covers them all, so only the first repeats it.
        let advice =
            if at == 0 { escaped(&format!("\n\n{}", advice.join("\n"))) } else { String::new() };
        cases.push(case(
            row,
            &format!(
                "<failure type=\"{type}\" message=\"{sentence}\">{sentence}{advice}</failure>"
            ),
        ));
    }
    for row in &warnings {
        cases.push(case(
            row,
            &format!("<system-out>warning: {}</system-out>", escaped(&row.sentence())),
        ));
    }
    if failures.is_empty() {
        cases.push("    <testcase classname=\"builddrift\" name=\"no drift\"/>\n".to_owned());
    }
    let counts = format!("tests=\"{}\" failures=\"{}\" errors=\"0\"", cases.len(), failures.len());
    let report = anstream::adapter::strip_str(&text::render(check, Screen::default())).to_string();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite name=\"builddrift check\" {counts}>\n{}    <system-out>{}</system-out>\n  </testsuite>\n</testsuites>\n",
        cases.concat(),
        escaped(&report),
    )
}

/// GitLab drops tests that share a name, and one package can have two findings of a code.
fn case(row: &Row, body: &str) -> String {
    let name = escaped(format!("{} {}", row.name, row.detail).trim());
    format!(
        "    <testcase classname=\"builddrift.{}\" name=\"{name}\">{body}</testcase>\n",
        row.group
    )
}

/// Text on one line of XML, where no CI runner finds a command in it.
fn escaped(text: &str) -> String {
    let mut xml = String::new();
    for c in text.chars() {
        match c {
            '<' | '>' | '&' | '"' | '\'' | '#' | '\n' | '\t' => {
                xml.push_str(&format!("&#{};", u32::from(c)))
            }
            // XML 1.0 has no way to write these.
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => xml.push('\u{fffd}'),
            _ => xml.push(c),
        }
    }
    xml
}
