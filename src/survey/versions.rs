//! Asks programs for their versions, all at once.

use std::convert::Infallible;
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use crate::bisect::{End, process};
use crate::extract::{Extractor, Setup};
use crate::model::{Fact, Kind, Place};
use crate::parallel::in_parallel;
use crate::text::shell::program_name;

const PATIENCE: Duration = Duration::from_secs(2);
const MOST_ANSWER_BYTES: usize = 4 << 10;

/// Each answer is read as a log is, so that a tool has the name and version that its banner gives it there.
pub fn of(programs: Vec<Command>, setup: &'static Setup) -> Vec<(String, Fact)> {
    let programs: Vec<_> = programs.into_iter().map(|it| Mutex::new(Some(it))).collect();
    let Ok(answers) = in_parallel(&programs, programs.len(), |program| {
        let program = program.lock().ok().and_then(|mut program| program.take());
        Ok::<_, Infallible>(program.and_then(answer))
    });
    let mut extractor = Extractor::of_own_command(setup);
    let transcript: String = answers.into_iter().flatten().collect();
    let read = extractor.read(transcript.as_bytes(), None, &Place::default());
    let sections = read.ok().and(extractor.finish()).into_iter().flat_map(|it| it.sections);
    sections.filter(|section| section.kind == Kind::TOOL).flat_map(|tools| tools.facts).collect()
}

fn answer(mut program: Command) -> Option<String> {
    let name = program_name(&program.get_program().to_string_lossy());
    let mut transcript = format!("$ {name} --version\n");
    program.arg("--version").env("LC_ALL", "C");
    let end = process::run(program, Some(PATIENCE), |line| {
        if transcript.len() < MOST_ANSWER_BYTES {
            transcript.extend([line, "\n"]);
        }
    });
    matches!(end, Ok(Some(End::Exited(status))) if status.success()).then_some(transcript)
}
