//! A traceback as IPython and Jupyter print it.

use super::traceback::HEADING;
use crate::model::{Frame, Severity, Speaker, Symptom};
use crate::readers::behaviour::{Block, diagnostic::exception, draft};
use crate::readers::{Events, Line};
use crate::text::pattern;

/// It is given up after this many lines with no frame.
const MOST_LINES_OF_FRAME: usize = 40;

pub struct Notebook {
    /// The exception that its heading names.
    class: String,
    frames: Vec<Frame>,
    lines: usize,
}

impl Notebook {
    /// `KeyError      Traceback (most recent call last)`
    pub fn open(line: &Line) -> Option<Notebook> {
        let (class, _) =
            exception(line.text.strip_suffix(HEADING.trim_end_matches(':'))?.trim_end())?;
        Some(Notebook { class: draft::kept(class), frames: Vec::new(), lines: 0 })
    }
}

impl Block for Notebook {
    fn take(&mut self, line: &Line, _: &mut Events) -> bool {
        let place =
            pattern!(r"^(?:File (.+?):[0-9]+(?:, in .*)?$|([^ ]+) in [^ ]+(?:\(.*\))?$|(Cell) In)");
        let marked = pattern!(r"^-*> +([0-9]+) (.*)");
        self.lines += 1;
        if let Some(found) = place.captures(line.text) {
            let (_, [path]) = found.extract();
            draft::push_frame(&mut self.frames, draft::frame(path, None, line.at));
            self.lines = 0;
        } else if let Some((found, frame)) = marked.captures(line.text).zip(self.frames.last_mut())
        {
            (frame.line, frame.source) = (found[1].parse().ok(), draft::kept(&found[2]));
        }
        self.lines <= MOST_LINES_OF_FRAME && !line.text.starts_with(&self.class)
    }

    fn raised(&mut self, line: &Line) -> Option<Symptom> {
        let (class, message) = exception(line.text).filter(|(class, _)| *class == self.class)?;
        let symptom = draft::symptom(Severity::Error, Speaker::Exception, class, message, line.at);
        Some(Symptom { frames: std::mem::take(&mut self.frames), ..symptom })
    }
}
