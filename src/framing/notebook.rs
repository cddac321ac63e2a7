//! Jupyter notebooks. Each cell that has run is a command, and what it printed is its output.

use std::io::{self, Read};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::envelope::Envelope;
use super::scan::contains;
use super::signal::Signal;
use crate::model::Outcome;
use crate::text::{after_any, starts_with_any, tidy_string};

/// A notebook is held whole, with its pictures.
const LARGEST: u64 = 256 << 20;
/// What stands for a cell that calls no shell.
const KERNEL: &str = "python";

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct Cell<'a> {
    #[serde(borrow)]
    source: Option<&'a RawValue>,
    execution_count: Option<u64>,
    #[serde(borrow, default)]
    outputs: Vec<Output<'a>>,
}

#[derive(Deserialize)]
struct Output<'a> {
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    #[serde(borrow)]
    traceback: Option<&'a RawValue>,
}

pub fn is_notebook(head: &[u8]) -> bool {
    head.trim_ascii_start().strip_prefix(b"{").is_some_and(|rest| {
        starts_with_any(rest.trim_ascii_start(), &["\"cells\"", "\"metadata\"", "\"nbformat"])
    }) && (contains(head, "\"cell_type\"") || contains(head, "\"kernelspec\""))
}

pub fn read(notebook: impl Read, envelope: &mut Envelope) -> io::Result<()> {
    let mut json = Vec::new();
    if notebook.take(LARGEST).read_to_end(&mut json)? as u64 == LARGEST {
        let megabytes = LARGEST >> 20;
        let message =
            format!("it is a notebook of over {megabytes} MiB; clear its largest outputs");
        return Err(io::Error::other(message));
    }
    Transcript { json: &json, envelope, passed: 0, line: 1, number: 0 }.cells().map_err(|error| {
        let cause = tidy_string(&error.to_string());
        io::Error::other(format!("it is a damaged notebook ({cause}); save it again"))
    })
}

struct Transcript<'a, 'b> {
    json: &'a [u8],
    envelope: &'a mut Envelope<'b>,
    /// How many bytes have had their lines counted, and the line that follows them.
    passed: usize,
    line: u64,
    /// The last number that was given out.
    number: u64,
}

impl Transcript<'_, '_> {
    fn cells(&mut self) -> serde_json::Result<()> {
        for raw in serde_json::from_slice::<Notebook>(self.json)?.cells {
            let cell: Cell = serde_json::from_str(raw.get())?;
            if cell.execution_count.is_none() && cell.outputs.is_empty() {
                continue;
            }
            let source: String = strings(cell.source)?.into_iter().map(|(_, text)| text).collect();
            let script = script(&source);
            // The source is saved after the outputs, so it is cited by the cell's first line.
            let number = self.number_of(raw);
            self.number += script.matches('\n').count() as u64;
            self.envelope.signal(number, Signal::Command(tidy_string(&script)));
            self.outputs(&cell.outputs)?;
        }
        Ok(())
    }

    fn outputs(&mut self, outputs: &[Output]) -> serde_json::Result<()> {
        // A line may be spread over several outputs.
        let mut unended = (0, String::new());
        for output in outputs {
            let traceback = strings(output.traceback)?.into_iter();
            let traceback = traceback.map(|(raw, text)| (raw, text + "\n"));
            for (raw, text) in strings(output.text)?.into_iter().chain(traceback) {
                for part in text.split_inclusive('\n') {
                    if unended.1.is_empty() {
                        unended.0 = self.number_of(raw);
                    }
                    unended.1.push_str(part);
                    if part.ends_with('\n') {
                        self.envelope.text(unended.0, &std::mem::take(&mut unended.1));
                    }
                }
            }
        }
        if !unended.1.is_empty() {
            self.envelope.text(unended.0, &unended.1);
        }
        if outputs.iter().any(|output| output.traceback.is_some()) {
            self.envelope.signal(self.number, Signal::Result(Outcome::Failure));
        }
        Ok(())
    }

    /// The line of the file that holds `value`, or the next free number if lines share that one.
    fn number_of(&mut self, value: &RawValue) -> u64 {
        let offset = (value.get().as_ptr().addr() - self.json.as_ptr().addr()).max(self.passed);
        self.line += memchr::memchr_iter(b'\n', &self.json[self.passed..offset]).count() as u64;
        self.passed = offset;
        self.number = self.line.max(self.number + 1);
        self.number
    }
}

/// A text is saved as one string or as a list of them.
fn strings(value: Option<&RawValue>) -> serde_json::Result<Vec<(&RawValue, String)>> {
    let parts: Vec<&RawValue> = match value {
        Some(list) if list.get().starts_with('[') => serde_json::from_str(list.get())?,
        string => Vec::from_iter(string),
    };
    parts.into_iter().map(|raw| Ok((raw, serde_json::from_str(raw.get())?))).collect()
}

/// The part of a cell that a shell runs.
fn script(source: &str) -> String {
    let source = source.trim();
    if starts_with_any(source, &["%%bash", "%%sh", "%%script bash", "%%script sh"]) {
        return source.split_once('\n').map_or(KERNEL, |(_, script)| script).to_owned();
    }
    let mut commands = Vec::new();
    let joined = source.replace("\\\n", " ");
    for line in joined.lines().map(str::trim) {
        // IPython takes its installers with or without their `%`.
        let magic = line.strip_prefix('%').unwrap_or(line);
        let installers = ["pip ", "uv ", "conda ", "mamba ", "micromamba "];
        let is_installer = starts_with_any(magic, &installers) && !magic.contains(" = ");
        commands.extend(after_any(line, &["!!", "!"]).or(is_installer.then_some(magic)));
    }
    let script = commands.join("\n").replace("{sys.executable}", KERNEL);
    if script.trim().is_empty() { KERNEL.to_owned() } else { script }
}
