//! The log of a command that has run, as the state folder keeps it.

use super::{Ended, Mask, Recording, status_code};
use crate::extract::{Extractor, Setup};
use crate::framing::RUN_MARK;
use crate::model::{Place, Snapshot};

const FORMAT: &str = "format 1";
const END: &str = "end";

impl Ended {
    /// `environment` is the capture that was taken afterwards.
    pub fn log(self, environment: &str, mask: &Mask) -> String {
        let Ended { status, took, started, script, recording, .. } = self;
        let folder = std::env::current_dir().unwrap_or_default();
        let folder = mask.apply(folder.as_os_str().as_encoded_bytes()).replace('\n', " ");
        let script = mask.apply(script.as_bytes());
        // Each line of a script is cited by a line of the log.
        let room = "\n".repeat(script.matches('\n').count());
        [
            line(FORMAT),
            line(&format!("started {started}")),
            line(&format!("folder {folder}")),
            line(&format!("command {}{room}", serde_json::Value::from(script))),
            mask.apply(&recording.map(Recording::finish).unwrap_or_default()),
            // Within the step, since nothing that follows a failure counts as part of the build.
            line("afterwards"),
            mask.values(environment).trim_end().to_owned() + "\n",
            line(&format!("status {} after {:.2} s", status_code(status), took.as_secs_f64())),
            line(END),
        ]
        .concat()
    }
}

pub(super) fn line(text: &str) -> String {
    format!("{RUN_MARK}{text}\n")
}

/// Whether a log still has its first line and its last.
pub fn is_whole(log: &[u8]) -> bool {
    let text = String::from_utf8_lossy(log);
    let is_own =
        |line: Option<&str>, text| line.and_then(|it| it.strip_prefix(RUN_MARK)) == Some(text);
    is_own(text.trim_start_matches('\u{feff}').lines().next(), FORMAT)
        && is_own(text.trim_end().lines().next_back(), END)
}

pub fn read(log: &[u8], reading: &'static Setup) -> Snapshot {
    let mut extractor = Extractor::of_own_command(reading);
    extractor
        .read(log, None, &Place::default())
        .ok()
        .and_then(|()| extractor.finish())
        .unwrap_or_default()
}
