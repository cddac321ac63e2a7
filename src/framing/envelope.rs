//! Undoes how a log was saved or fetched: colour, a margin or prefix, split lines, `gh`'s job names.

use super::chunk::{Chunk, Count};
use super::lines::{LONGEST_LINE, Pieces, RawLine};
use super::margin::Margin;
use super::out::Out;
use super::powershell::PowerShell;
use super::prefix::{Prefix, Unprefixed};
use super::saved::{Repair, Spacing};
use super::scan::{self, after_shape};
use super::services::Service;
use super::signal::{Signal, Sink};
use super::stamps::{after_byte_order_mark, after_date_and_time};
use super::stream::{Key, Stream};
use super::{head, terminal};
use crate::model::{Gap, Place};

pub struct Envelope<'a> {
    margin: Option<Margin>,
    spacing: Option<Spacing>,
    powershell: Option<PowerShell>,
    cleaner: Cleaner<'a>,
    count: Count,
    unended: Option<String>,
}

impl<'a> Envelope<'a> {
    pub fn new(head: &[u8], place: &Place, sink: &'a mut dyn Sink) -> Self {
        let prefix = Prefix::of(&head::lines(head), sink);
        let mut out = Out::new(sink);
        let mut root = Stream::open(&mut out, place.clone());
        if scan::contains(head, "\x1b_bk;t=") {
            root.job.service = Service::Buildkite;
        }
        Envelope {
            count: Count::default(),
            unended: None,
            margin: Margin::of(head),
            spacing: Spacing::of(head),
            powershell: PowerShell::of(head),
            cleaner: Cleaner {
                repair: Repair::of(head),
                clean: Vec::new(),
                held: Pieces::default(),
                channel: [0; 3],
                jobs: Jobs { out, root, prefix, job: None },
            },
        }
    }

    pub fn chunk(&mut self, chunk: &Chunk) {
        self.cleaner.jobs.out.enter(Some(&chunk.bytes));
        let is_as_printed = self.margin.is_none()
            && self.spacing.is_none()
            && self.powershell.is_none()
            && self.cleaner.repair.is_none()
            && self.cleaner.jobs.prefix.is_none();
        let mut count = std::mem::take(&mut self.count);
        chunk.each_line(&mut count, |line, searched| {
            let Cleaner { held, jobs: Jobs { out, root, .. }, .. } = &mut self.cleaner;
            if is_as_printed
                && !line.has_controls
                && !line.has_signs
                && !held.is_open()
                && let Some(text) = root.ordinary(line.text)
            {
                out.ordinary(root.current_lane(), line.number, text, searched);
            } else {
                out.searched = searched.clone();
                self.line(line);
            }
        });
        self.count = count;
        self.unended = chunk.unended_line().map(end_of);
        self.cleaner.jobs.out.enter(None);
    }

    #[inline(never)]
    fn line(&mut self, mut line: RawLine) {
        if let Some(margin) = &self.margin {
            line.text = margin.strip(line.number, line.text);
        }
        if self.spacing.as_mut().is_some_and(|spacing| spacing.drops(line.text)) {
            return;
        }
        match &mut self.powershell {
            Some(powershell) => powershell.line(line, &mut |line| self.cleaner.line(line)),
            None => self.cleaner.line(line),
        }
    }

    /// A line that comes from no chunk.
    pub fn text(&mut self, number: u64, text: &str) {
        let text = text.trim_end_matches(['\r', '\n']).as_bytes();
        self.count.overlong += u64::from(text.len() > LONGEST_LINE);
        let text = &text[..text.len().min(LONGEST_LINE)];
        self.line(RawLine { number, text, has_controls: true, has_signs: true });
    }

    pub fn signal(&mut self, number: u64, signal: Signal) {
        let Jobs { out, root, .. } = &mut self.cleaner.jobs;
        out.number = number;
        root.outer_signal(out, signal);
    }

    pub fn finish(mut self) {
        let overlong = self.count.overlong;
        if let Some(powershell) = &mut self.powershell {
            powershell.finish(&mut |line| self.cleaner.line(line));
        }
        let Cleaner { mut held, mut jobs, .. } = self.cleaner;
        held.release(|line| jobs.line(line));
        jobs.leave_job();
        let Jobs { mut out, root, .. } = jobs;
        if overlong > 0 {
            let lines = crate::text::count(overlong as usize, "line");
            let cut = format!("only the first {LONGEST_LINE} bytes of {lines} were read");
            root.signal(&mut out, Signal::Cut(cut));
            root.signal(&mut out, Signal::Gap(Gap::Clipped));
        }
        root.close(&mut out);
        if let Some(text) = self.unended {
            out.unended(self.count.lines, text);
        }
    }
}

/// As much of a line's end as holds any value, as a reader would see it.
fn end_of(line: &[u8]) -> String {
    const KEPT: usize = 2048;
    let mut clean = Vec::new();
    terminal::strip_escapes(line, &mut clean);
    let text = crate::text::tidy(&clean);
    text[text.ceil_char_boundary(text.len().saturating_sub(KEPT))..].to_owned()
}

/// Takes escape sequences out, and joins the lines that GitLab's runner split.
struct Cleaner<'a> {
    repair: Option<Repair>,
    clean: Vec<u8>,
    /// A line of GitLab's, and the channel that it came by.
    held: Pieces,
    channel: [u8; 3],
    jobs: Jobs<'a>,
}

impl Cleaner<'_> {
    #[inline(always)]
    fn line(&mut self, line: RawLine) {
        let mut line = match &mut self.repair {
            Some(repair) => RawLine { text: repair.line(line.text), has_controls: true, ..line },
            None => line,
        };
        if line.has_controls {
            terminal::strip_escapes(line.text, &mut self.clean);
            line.text = &self.clean;
            if terminal::holds_many_lines(line.text) {
                self.held.release(|line| self.jobs.line(line));
                let parts = line.text.split(|byte| *byte == b'\r');
                return parts.for_each(|text| self.jobs.line(RawLine { text, ..line }));
            }
        }
        let Some((channel, continues, text)) = gitlab_record(line.text) else {
            self.held.release(|line| self.jobs.line(line));
            return self.jobs.line(line);
        };
        // A section marker ends in a carriage return, which was taken for part of the line's end.
        let joins =
            continues && channel == self.channel && !terminal::is_hidden_marker(&self.held.text);
        if !(joins && self.held.is_open() && self.held.text.len() < LONGEST_LINE) {
            self.held.release(|line| self.jobs.line(line));
            self.jobs.root.note_start(&mut self.jobs.out, line.text);
            self.channel = channel;
        }
        self.held.push(line, text);
    }
}

/// The channel of a line that GitLab stamped, whether it continues the line before, and its text.
#[inline]
pub fn gitlab_record(line: &[u8]) -> Option<([u8; 3], bool, &[u8])> {
    let [b'Z', b' ', high, low, kind @ (b'O' | b'E'), rest @ ..] = line.get(26..)? else {
        return None;
    };
    after_shape(line, b"0000-00-00T00:00:00.000000")?;
    let record = ([*high, *low, *kind], rest.starts_with(b"+"), rest.get(1..).unwrap_or_default());
    scan::is_hex(&[*high, *low]).then_some(record)
}

/// Splits `job TAB step TAB text`.
fn job_and_text(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut tabs = memchr::memchr_iter(b'\t', line);
    let (name, text) = (&line[..tabs.next()?], &line[tabs.next()? + 1..]);
    Some((after_byte_order_mark(name).unwrap_or(name), text))
}

/// What follows the job, the step and GitHub's stamp, on a line that has all three.
pub fn job_record(line: &[u8]) -> Option<&[u8]> {
    let (_, text) = job_and_text(line)?;
    let stamped = &text[text.iter().take(12).position(u8::is_ascii)?..];
    after_date_and_time(stamped).and(stamped.get(27..)?.strip_prefix(b"Z"))
}

/// Gives a stream to each job of `gh run view --log`, and to each speaker that a prefix names.
struct Jobs<'a> {
    out: Out<'a>,
    root: Stream,
    prefix: Option<Prefix>,
    /// Jobs follow one another.
    job: Option<(Vec<u8>, Stream)>,
}

impl Jobs<'_> {
    #[inline]
    fn line(&mut self, line: RawLine) {
        self.out.number = line.number;
        self.out.redrawn = line.has_controls;
        self.out.has_signs = line.has_signs;
        let mut text = line.text;
        if let Some(Unprefixed { speaker, text: rest }) =
            self.prefix.as_ref().and_then(|prefix| prefix.split(text))
        {
            if after_date_and_time(text).is_some() {
                self.root.note_start(&mut self.out, text);
            }
            text = rest;
            if speaker.and_then(|speaker| self.spoken_line(speaker, text)).is_some() {
                return;
            }
        }
        if !(line.has_signs && self.job_line(text).is_some()) {
            self.root.line(&mut self.out, text);
        }
    }

    /// Each speaker is a machine of its own, as the stages of a container build are.
    fn spoken_line(&mut self, speaker: &[u8], text: &[u8]) -> Option<()> {
        let is_its = |key: &Key| matches!(key, Key::Speaker(name) if name == speaker);
        if self.root.child(is_its).is_none() {
            let place = Place { stage: Some(scan::name(speaker)), ..self.root.place.clone() };
            self.root.open_child(&mut self.out, Key::Speaker(speaker.to_vec()), place)?;
        }
        self.root.child(is_its)?.line(&mut self.out, text);
        Some(())
    }

    fn job_line(&mut self, line: &[u8]) -> Option<()> {
        let (name, text) = job_and_text(line)?;
        if self.job.as_ref().is_none_or(|(job, _)| job != name) {
            job_record(line)?;
            self.leave_job();
            let place = Place { job: Some(scan::name(name)), ..self.root.place.clone() };
            self.job = Some((name.to_vec(), Stream::open(&mut self.out, place)));
        }
        self.job.as_mut()?.1.line(&mut self.out, text);
        Some(())
    }

    fn leave_job(&mut self) {
        if let Some((_, stream)) = self.job.take() {
            stream.close(&mut self.out);
        }
    }
}
