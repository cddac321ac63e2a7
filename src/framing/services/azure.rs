//! Azure Pipelines. Its errors and groups are read as GitHub's are.

use super::github;
use super::{Service, announce, conclude};
use crate::framing::markers::Marker;
use crate::framing::out::Out;
use crate::framing::scan;
use crate::framing::script::Script;
use crate::framing::signal::Signal;
use crate::framing::stream::{Block, Stream};
use crate::model::Outcome;

pub const MARKERS: &[Marker] = &[
    ("##[section]Starting: ", |stream, out, name| {
        stream.job.service = Service::Azure;
        github::start(stream, out, &scan::name(name))
    }),
    ("##[section]Finishing: ", finishing),
    ("##[section]", |stream, out, _| announce(stream, out, Service::Azure)),
    ("##vso[", |_, _, _| true),
    ("Script contents:", |stream, _, rest| {
        let is_header = stream.job.service == Service::Azure && rest.is_empty();
        if is_header {
            stream.block = Some(Block::AzureScript(Script::default()));
        }
        is_header
    }),
];

fn finishing(stream: &mut Stream, out: &mut Out, name: &[u8]) -> bool {
    github::end_step(stream, out);
    stream.signal(out, Signal::Recognised);
    name.trim_ascii() != b"Finalize Job" || conclude(stream, out, Outcome::Success)
}

pub fn script_line(mut script: Script, stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
    if scan::starts_with_any(text, &["=====", "[command]", "##["]) {
        script.send(stream, out);
        return false;
    }
    script.push(out, text);
    stream.block = Some(Block::AzureScript(script));
    true
}
