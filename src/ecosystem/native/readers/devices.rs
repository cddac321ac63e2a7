//! The machine's GPUs and their driver, from `nvidia-smi`, `rocminfo` and PyTorch's `collect_env`.
//! They are details of the platform: no target that was built, and no toolkit.

use std::collections::BTreeSet;

use super::{Target, split_version};
use crate::model::{Kind, Location};
use crate::readers::{Events, Line, Next, Reader, Registration};
use crate::text::pattern;

pub const READER: Registration = Registration::starting::<Devices>(&[
    SMI,
    "Driver Version ",
    "GPU 0: ",
    "GPU models and configuration",
    "Nvidia driver version",
    "HIP runtime version",
    "cuDNN version",
    "ROCk module version ",
    "Name:  ",
]);

const SMI: &str = "| NVIDIA-SMI ";
const MOST_MODELS: usize = 16;

#[derive(Default)]
struct Devices {
    block: Option<Block>,
    models: BTreeSet<String>,
    architectures: BTreeSet<String>,
}

#[derive(Clone, Copy)]
enum Block {
    Table,
    /// `GPU 0: …`, `GPU 1: …`
    Numbered,
    /// The lines after the name of one of rocminfo's GPUs.
    Agent,
}

impl Reader for Devices {
    fn output(&mut self, &Line { text, at, .. }: &Line, events: &mut Events) -> Next {
        self.block = match self.block {
            // A table of processes follows.
            Some(Block::Table) if text.starts_with(['|', '+']) && !text.contains("Processes") => {
                let row = pattern!(r"^\| +[0-9]+  (\S.*?) +(?:On|Off|TCC|WDDM) +\|").captures(text);
                if let Some(row) = row {
                    add(&mut self.models, "gpu", &row[1], at, events);
                }
                Some(Block::Table)
            }
            Some(Block::Agent) if text.starts_with("Uuid:") => Some(Block::Agent),
            _ => self.read(text, at, events),
        };
        Next::line_if(self.block.is_some())
    }

    fn end(&mut self, _events: &mut Events) {
        *self = Devices::default();
    }
}

impl Devices {
    fn read(&mut self, text: &str, at: Location, events: &mut Events) -> Option<Block> {
        let mut state = |name, text: &str| {
            if let Some((version, _)) = split_version(text) {
                events.fact(at, Kind::PLATFORM, name, version);
            }
        };
        if text.starts_with(SMI) {
            state("nvidia-driver", text.split_once("Driver Version: ")?.1);
            return Some(Block::Table);
        } else if let Some(version) = text.strip_prefix("ROCk module version ") {
            state("amdgpu-driver", version);
            return None;
        }
        let (label, value) =
            text.split_once(':').map(|(label, value)| (label.trim(), value.trim()))?;
        match label {
            "Driver Version" | "Nvidia driver version" => state("nvidia-driver", value),
            "HIP runtime version" => state("hip-runtime", value),
            "cuDNN version" => state("cudnn", value),
            "Name" => {
                add(
                    &mut self.architectures,
                    "gpu-architecture",
                    Target::named(value)?.name(),
                    at,
                    events,
                );
                return Some(Block::Agent);
            }
            "Marketing Name" if self.block.is_some() => {
                add(&mut self.models, "gpu", value, at, events)
            }
            "GPU models and configuration" => {
                // ROCm's builds print the model with no number.
                let model = value.trim_start_matches("GPU 0: ");
                if !matches!(model, "Could not collect" | "No CUDA") {
                    add(&mut self.models, "gpu", model, at, events);
                }
                return Some(Block::Numbered);
            }
            _ if label.starts_with("GPU ")
                && (self.block.is_some() || value.contains(" (UUID: ")) =>
            {
                add(&mut self.models, "gpu", value.split(" (UUID: ").next()?, at, events);
                return Some(Block::Numbered);
            }
            _ => {}
        }
        None
    }
}

/// How many cards of one model a machine has is no fact.
fn add(known: &mut BTreeSet<String>, name: &str, value: &str, at: Location, events: &mut Events) {
    if !value.is_empty() && known.len() < MOST_MODELS && known.insert(value.to_owned()) {
        let all = Vec::from_iter(known.iter().map(String::as_str)).join(", ");
        events.fact(at, Kind::PLATFORM, name, &all);
    }
}
