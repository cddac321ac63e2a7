//! What a command printed, read as the log of a build that failed.

use std::io::{self, Write};
use std::process::Command;
use std::time::Duration;

use super::process::{self, Tail, shown};
use super::{End, Options};
use crate::explain::{failure, same_symptom};
use crate::extract::Extractor;
use crate::model::{Outcome, Place, Snapshot, Symptom};

#[derive(Debug, Clone, Default)]
pub struct Transcript {
    pub tail: Tail,
    /// The first line that `--fail-on` matched.
    pub matched: Option<String>,
    /// The first real error, or the line that stands in for one.
    error: Option<String>,
    /// That error first, then the others.
    errors: Vec<Symptom>,
}

impl Transcript {
    pub fn record(
        &mut self,
        command: Command,
        limit: Option<Duration>,
        options: &Options,
    ) -> io::Result<Option<End>> {
        let (log, mut writer) = io::pipe()?;
        let mut extractor = Extractor::of_own_command(options.reading);
        let reading = std::thread::spawn(move || {
            extractor.read(log, None, &Place::default()).ok().and_then(|()| extractor.finish())
        });
        // A failure is looked for in a step, and a prompt opens one.
        writeln!(writer, "$ ./trial")?;
        let ending = process::run(command, limit, |line| {
            if self.matched.is_none()
                && options.fail_on.as_ref().is_some_and(|it| it.is_match(line))
            {
                self.matched = Some(shown(line.trim()));
            }
            self.tail.push(line);
            // If the extractor has stopped, the tail still tells what happened.
            _ = writeln!(writer, "{line}");
        });
        drop(writer);
        if let Ok(Some(build)) = reading.join() {
            self.find_errors(Snapshot { outcome: Outcome::Failure, ..build });
        }
        ending
    }

    fn find_errors(&mut self, build: Snapshot) {
        let Some(first) = failure(&build).and_then(|failure| failure.error) else { return };
        self.error = Some(shown(&first.text));
        let mut errors = build.behaviour.symptoms;
        errors.retain(|symptom| symptom.is_error() || symptom.at == first.at);
        if !errors.iter().any(|error| error.at == first.at) {
            errors.push(Symptom::of_line(&first));
        }
        errors.sort_by_key(|error| error.at != first.at);
        // From one release to the next, the same fault may move to another file.
        self.errors = errors.into_iter().map(|error| Symptom { frames: vec![], ..error }).collect();
    }

    /// Rewrites every line that a report may show.
    pub fn mask(&mut self, mask: impl Fn(&str) -> String) {
        let lines = self.tail.0.iter_mut().chain(&mut self.matched).chain(&mut self.error);
        lines.for_each(|line| *line = mask(line));
    }

    /// The one line that best says what went wrong.
    pub fn headline(&self) -> Option<String> {
        self.matched.as_ref().or(self.error.as_ref()).or(self.tail.0.back()).cloned()
    }

    /// Whether the first real error of either is among the other's errors.
    pub fn echoes(&self, original: &Transcript) -> bool {
        let recurs = |one: &[Symptom], other: &[Symptom]| match one.first() {
            Some(first) => other.iter().any(|error| same_symptom(first, error)),
            None => other.is_empty(),
        };
        recurs(&self.errors, &original.errors) || recurs(&original.errors, &self.errors)
    }
}
