//! `check --format junit`: a failed test for each violation.

use super::{Check, rows::sentence};
use crate::report::{Screen, document::Line};

pub fn render(check: &Check) -> String {
    let advice =
        check.advice().into_iter().flat_map(|step| [vec![step.title], step.lines].concat());
    // The advice covers every failure, so only the first repeats it.
    let mut advice = escaped(&format!("\n\n{}", advice.collect::<Vec<_>>().join("\n")));
    let (denied, unverified) = check.failures();
    let failures = denied.len() + unverified.len();
    let mut cases = Vec::new();
    for (class, rows) in [("drift", denied), ("unverified", unverified)] {
        for row in rows {
            let (text, advice) = (escaped(&sentence(&row)), std::mem::take(&mut advice));
            let body =
                format!("<failure type=\"{class}\" message=\"{text}\">{text}{advice}</failure>");
            cases.push(case(&row, &body));
        }
    }
    for row in check.rows(&check.verdict.warnings) {
        let body = format!("<system-out>warning: {}</system-out>", escaped(&sentence(&row)));
        cases.push(case(&row, &body));
    }
    if failures == 0 {
        cases.push("    <testcase classname=\"builddrift\" name=\"no drift\"/>\n".to_owned());
    }
    let counts = format!("tests=\"{}\" failures=\"{failures}\" errors=\"0\"", cases.len());
    let report =
        anstream::adapter::strip_str(&check.document().text(Screen::default())).to_string();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite name=\"builddrift check\" {counts}>\n{}    <system-out>{}</system-out>\n  </testsuite>\n</testsuites>\n",
        cases.concat(),
        escaped(&report),
    )
}

/// GitLab drops tests that share a name, and one package can have two findings of a code.
fn case(row: &Line, body: &str) -> String {
    let (group, name) = (row.cell(0), escaped(format!("{} {}", row.cell(1), row.cell(2)).trim()));
    format!("    <testcase classname=\"builddrift.{group}\" name=\"{name}\">{body}</testcase>\n")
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
