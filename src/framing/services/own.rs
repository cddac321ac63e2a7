//! What `builddrift run` writes around a command's output in the state folder.

use crate::framing::markers::Marker;
use crate::framing::out::Out;
use crate::framing::signal::Signal;
use crate::framing::stream::Stream;
use crate::model::{Gap, Outcome};
use crate::text::tidy_string;

/// How each of its lines starts.
pub const MARK: &str = "=== builddrift run: ";

pub const MARKERS: &[Marker] = &[(MARK, line)];

/// Lines that a later release adds are skipped.
fn line(stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let (key, value) = text.split_once(' ').unwrap_or((&text, ""));
    let signal = match key {
        "started" => value.parse().ok().map(Signal::Started),
        "folder" => Some(Signal::Workspace(tidy_string(value))),
        "command" => {
            serde_json::from_str(value).ok().map(|it: String| Signal::Command(tidy_string(&it)))
        }
        "clipped" => Some(Signal::Gap(Gap::Clipped)),
        "afterwards" => {
            stream.surface(out);
            None
        }
        "status" => return exited(stream, out, value).is_some(),
        _ => None,
    };
    stream.signal(out, signal.unwrap_or(Signal::Recognised));
    true
}

/// `1 after 2.5 s`
fn exited(stream: &mut Stream, out: &mut Out, text: &str) -> Option<()> {
    let (code, seconds) = text.strip_suffix(" s")?.split_once(" after ")?;
    let code = code.parse().ok()?;
    let seconds = seconds.parse().ok().filter(|seconds: &f64| (0.0..1e9).contains(seconds));
    stream.outer_signal(out, Signal::exited(Some(code), seconds));
    stream.verdict(out, if code == 0 { Outcome::Success } else { Outcome::Failure });
    Some(())
}
