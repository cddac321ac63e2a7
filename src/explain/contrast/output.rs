//! Other output that differs, and the files that both builds print.

use std::collections::HashSet;
use std::time::Duration;

use similar::TextDiff;

use super::builds::{Builds, View};
use super::mask;
use crate::explain::programs;
use crate::extract::TAIL_LINES;
use crate::model::{Location, LogLine, Outcome, Snapshot, Step, StepId};
use crate::text::{base_name, clip, pattern};

/// After this, a text diff settles for a longer but still correct answer.
const DIFF_TIME: Duration = Duration::from_millis(200);

/// What one step printed in one build only, besides symptoms, facts and progress.
#[derive(Debug, Clone, PartialEq)]
pub struct OutputChange {
    pub step: String,
    pub gone: Vec<LogLine>,
    pub new: Vec<LogLine>,
}

impl OutputChange {
    /// Whether a new line is much like one that is gone, and differs in more than names of this run.
    pub fn alters_a_line(&self) -> bool {
        const MOST_LINES: usize = 20;
        let of_run = pattern!("[a-z]+://[^ ]+|[0-9a-fA-F-]{12,}");
        let plain = |lines: &[LogLine]| -> Vec<String> {
            let lines = lines.iter().take(MOST_LINES);
            lines.map(|line| of_run.replace_all(&clip(&line.text, 200), "").into_owned()).collect()
        };
        let (gone, new) = (plain(&self.gone), plain(&self.new));
        let is_altered =
            |old: &String, new: &String| old != new && TextDiff::from_chars(old, new).ratio() > 0.5;
        gone.iter().any(|old| new.iter().any(|new| is_altered(old, new)))
    }
}

/// A file that both builds print, with other contents.
#[derive(Debug, Clone, PartialEq)]
pub struct FileChange {
    pub path: String,
    pub old_at: Location,
    pub new_at: Location,
    /// A unified diff, without file headers.
    pub diff: String,
}

/// Only steps that passed in both builds, and whose whole output was kept.
pub fn changes(builds: &Builds) -> Vec<OutputChange> {
    let (old_told, new_told) = (Told::of(builds.old), Told::of(builds.new));
    let is_whole = |step: &Step| step.tail.len() < TAIL_LINES && step.outcome != Outcome::Failure;
    let changes = builds.new.steps.iter().enumerate().filter_map(|(id, step)| {
        let twin_id = builds.forward.twin_id(id)?;
        let comparable = builds.forward.is_comparable(id) && builds.backward.is_comparable(twin_id);
        let is_whole = is_whole(step) && is_whole(&builds.old.steps[twin_id]);
        let has_own_output = programs::is_work(step) || builds.new.steps.len() == 1;
        if !comparable || !is_whole || !has_own_output {
            return None;
        }
        let only = |view, id, told: &Told| {
            let lines = unshared_lines(view, id).filter(|line| !told.contains(line.at));
            lines.cloned().collect::<Vec<_>>()
        };
        let gone = only(&builds.backward, twin_id, &old_told);
        let new = only(&builds.forward, id, &new_told);
        (gone.len() + new.len() > 0).then(|| OutputChange { step: step.name.clone(), gone, new })
    });
    changes.collect()
}

/// The last lines of a new step that its old run did not print, and that state no fact.
pub fn new_lines<'a>(builds: &Builds<'a>, step: StepId) -> Vec<&'a LogLine> {
    let told = Told::of(builds.new);
    unshared_lines(&builds.forward, step).filter(|line| !told.contains(line.at)).collect()
}

fn unshared_lines<'a>(view: &View<'a>, step: StepId) -> impl Iterator<Item = &'a LogLine> {
    let theirs = view.twin(step).into_iter().flat_map(|twin| &twin.tail);
    let mut seen: HashSet<String> = theirs.map(|line| mask::measurements(&line.text)).collect();
    let lines = view.this.steps.get(step).into_iter().flat_map(|step| &step.tail);
    lines.filter(move |line| !is_routine(&line.text) && seen.insert(mask::measurements(&line.text)))
}

/// Progress, banners and listings: what installers and build tools print on any day.
fn is_routine(text: &str) -> bool {
    let routine = pattern!(concat!(
        r"^(?:Collecting|Download|Using |Requirement already|Installing|Installed|Successfully",
        r"|Uninstall",
        r"|Attempting|Found existing|Resolved|Prepared|Preparing|Building|Linking|Scanning",
        r"|Obtaining",
        r"|Getting req|Created|Creating|Stored in|Looking in|Running|Get:|Unpacking|Setting up",
        r"|Selecting",
        r"|Consolidate|Start +[0-9]|Test project|Internal ctest|Total Test|Traceback|File ",
        r"|Call Stack",
        r"|platform |plugins:|rootdir:|configfile:|cachedir:|collect(?:ed|ing) |\[notice\]",
        r"|[+~-] [^ ]+==",
        r"|(?:building|copying|dumping|generating|writing|reading|loading|making|looking|preparing",
        r"|pickling|checking|updating|highlighting|running|creating|adding|removing) |done$",
        r"|build succeeded",
        r"|-- (?:Check|Detecting|Performing|Looking|Found|Configuring|Generating|Build files",
        r"|Installing|Docs:)",
        r"|\[ *[0-9]+(?:%|/[0-9]+)\]|===|___)|\[ *[0-9]+%\]$| v[0-9]+\.[0-9]|[0-9]/[0-9]+ Test +#",
        r"|^[^ ]+::[^ ]+$|━| eta [0-9]|The following features| -o [^ ]+ -c | -c [^ ]+ -o ",
        r"|tests passed| [0-9]+\| |^[0-9]+ \| |^\| |warnings? generated",
    ));
    !text.contains(|c: char| c.is_ascii_alphanumeric()) || routine.is_match(text.trim())
}

/// The lines that the report already gives as facts, remarks or symptoms: the first of each
/// stretch, in order, with the last line that it or any earlier stretch reaches.
struct Told(Vec<(Location, Location)>);

impl Told {
    fn of(build: &Snapshot) -> Told {
        let facts = build.sections.iter().flat_map(|section| section.facts.values());
        let lines = (facts.filter_map(|fact| fact.at))
            .chain(build.remarks.iter().map(|remark| remark.at))
            .chain(build.behaviour.test_runs.iter().map(|run| run.at));
        let symptoms = build.behaviour.symptoms.iter().map(|symptom| {
            let first = symptom.frames.iter().map(|frame| frame.at).fold(symptom.at, Location::min);
            // Paragraphs have blank lines between them, and a diagnostic quotes its source.
            let quoted = u64::from(!symptom.frames.is_empty() && !symptom.is_error());
            (first, symptom.at.plus(2 * symptom.detail.len() as u64 + quoted))
        });
        let mut stretches: Vec<_> = lines.map(|at| (at, at)).chain(symptoms).collect();
        stretches.sort();
        let mut furthest = Location::default();
        for (_, last) in &mut stretches {
            furthest = furthest.max(*last);
            *last = furthest;
        }
        Told(stretches)
    }

    fn contains(&self, at: Location) -> bool {
        let begun = self.0.partition_point(|(first, _)| *first <= at);
        self.0[..begun].last().is_some_and(|(_, last)| at <= *last)
    }
}

pub fn files(builds: &Builds) -> Vec<FileChange> {
    let name = |path: &str| base_name(path).replace(".yml", ".yaml");
    let mut old_files: Vec<_> = builds.old.printed_files.iter().collect();
    let changes = builds.new.printed_files.iter().filter_map(|new| {
        let same_path = old_files.iter().position(|old| old.path == new.path);
        let same_name = || old_files.iter().position(|old| name(&old.path) == name(&new.path));
        let old = old_files.remove(same_path.or_else(same_name)?);
        let (before, after) = (format!("{}\n", old.text.trim()), format!("{}\n", new.text.trim()));
        let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(&before, &after);
        let diff = diff.unified_diff().context_radius(1).to_string();
        let path = new.path.clone();
        (!diff.is_empty()).then_some(FileChange { path, old_at: old.at, new_at: new.at, diff })
    });
    changes.collect()
}
