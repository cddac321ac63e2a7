//! Builds symptoms of bounded size.

use super::BehaviourEvent;
use crate::model::{Frame, Location, Severity, Speaker, Symptom};
use crate::readers::{Event, Events};
use crate::text::clip;

/// How many characters of a message, a path or a source line are kept.
const WIDTH: usize = 400;
/// How many lines may continue a message.
pub const MOST_DETAIL: usize = 12;
/// How many frames of a traceback are kept: the innermost.
const MOST_FRAMES: usize = 40;

pub fn kept(text: &str) -> String {
    let text = text.trim();
    if text.len() <= WIDTH { text.to_owned() } else { clip(text, WIDTH).into_owned() }
}

pub fn symptom(
    severity: Severity,
    speaker: Speaker,
    label: &str,
    message: &str,
    at: Location,
) -> Symptom {
    Symptom {
        severity,
        speaker,
        label: kept(label),
        message: kept(message),
        detail: Vec::new(),
        frames: Vec::new(),
        chain: None,
        at,
        steps: Vec::new(),
    }
}

pub fn frame(path: &str, line: Option<u32>, at: Location) -> Frame {
    Frame { path: kept(path), line, source: String::new(), at }
}

pub fn push_frame(frames: &mut Vec<Frame>, frame: Frame) {
    if frames.len() == MOST_FRAMES {
        frames.remove(0);
    }
    frames.push(frame);
}

/// Continues a message, or begins one that starts on the line after its label.
pub fn push_detail(symptom: &mut Symptom, text: &str) {
    if symptom.message.is_empty() {
        symptom.message = kept(text);
    } else if symptom.detail.len() < MOST_DETAIL && !text.trim().is_empty() {
        symptom.detail.push(kept(text));
    }
}

pub fn emit(symptom: Symptom, events: &mut Events) {
    events.emit(symptom.at, Event::Behaviour(BehaviourEvent::Symptom(Box::new(symptom))));
}

/// Splits `a.c:3:7`, `a.cu(3)` or `a.rst` into its path and line.
pub fn place(text: &str) -> (&str, Option<u32>) {
    if let Some((path, position)) = text.strip_suffix(')').and_then(|text| text.rsplit_once('('))
        && let Some(Ok(line)) = position.split(',').next().map(str::parse)
    {
        return (path, Some(line));
    }
    let (mut path, mut line) = (text.trim_end_matches(':'), None);
    for _ in 0..2 {
        if let Some((before, Ok(number))) = path.rsplit_once(':').map(|(a, b)| (a, b.parse())) {
            (path, line) = (before, Some(number));
        }
    }
    (path, line)
}
