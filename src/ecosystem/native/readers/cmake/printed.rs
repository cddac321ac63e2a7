//! A `cmake` command in another program's output: bare, after words like `Running:`, or as a Python list.

use super::command::{Configure, Seen};
use crate::model::Location;
use crate::text::contains_any;
use crate::text::shell::{self, Invocation};

/// What a program puts straight before a command that it runs.
const ANNOUNCEMENTS: &[&str] =
    &[": ", "> ", "$ ", "] ", " - ", "+ ", "unning ", "xecuting ", "alling ", "/C \"", "/c \""];
const PYTHON_FAILURE: &str = "]' returned non-zero exit status";

/// Turns away, with no allocation, what a verbose build prints for each file.
pub fn may_configure(text: &str) -> bool {
    let has = |flags: &[&str]| contains_any(text, flags);
    (has(&["-D", " -G", "--preset"]) || text.ends_with('\\')) && !has(&[" -o ", " -P ", " /Fo"])
}

pub fn configure(text: &str, at: Location) -> Option<Configure> {
    let find =
        |commands: Vec<Invocation>| commands.iter().find_map(|command| Configure::of(command, at));
    let mut configure = match python_list(text) {
        Some(script) => find(shell::invocations(&script)),
        None => {
            find(shell::invocations(text)).or_else(|| find(shell::invocations(announced(text)?)))
        }
    }?;
    // A labelled command's output comes under its label, and a failed one's came before this line.
    let surely_ran = configure.subproject.is_some() || text.contains(PYTHON_FAILURE);
    configure.evidence = if surely_ran { Seen::Silenced } else { Seen::Printed };
    configure.hides_options |= text.ends_with('\\');
    Some(configure)
}

/// What follows the last announcement before the word `cmake`.
fn announced(text: &str) -> Option<&str> {
    let before = &text
        [..["cmake ", "cmake.exe", "cmake'"].iter().filter_map(|name| text.find(name)).min()?];
    let ends = ANNOUNCEMENTS.iter().filter_map(|words| Some(before.rfind(words)? + words.len()));
    Some(&text[ends.max()?..])
}

/// `['cmake', '-DA=1']` as a shell would quote it.
fn python_list(text: &str) -> Option<String> {
    let (words, _) = text.split_once("['")?.1.rsplit_once("']")?;
    Some(format!("'{}'", words.replace("', '", "' '").replace(r"\\", r"\")))
}
