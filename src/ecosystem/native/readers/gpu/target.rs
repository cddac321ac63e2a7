//! The names of GPU targets, and the variables and sentences that list them.

use std::collections::BTreeMap;

use super::flags;
use crate::model::TargetCode;
use crate::text::{after_any, contains_any, pattern};

/// One GPU target as facts name it: `gfx90a:xnack+` or `sm_80`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target(String);

/// The targets of one list.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TargetList {
    pub targets: Vec<Target>,
    /// Whether the list also holds a word that names no one target: `native`, `all`, a family.
    pub open: bool,
    /// What is built for those targets of which the list says so.
    pub codes: BTreeMap<Target, TargetCode>,
}

/// Which maker's targets a list holds. Only NVIDIA's go by bare numbers.
#[derive(Clone, Copy, PartialEq)]
enum Maker {
    Nvidia,
    Any,
}

/// Words that mark a list as one of possible targets rather than of those built.
const MERELY_POSSIBLE: &[&str] = &[
    "support", "default", "known", "availab", "possible", "valid", "ignor", "skip", "exclu",
    "remov", "drop", "disab", "not ", "detect", "test", "dist", "all_", "min", "max", "native",
    "unused", "example",
];

/// Words that make a sentence one about the machine's GPU, a condition, or a part of the project.
const OTHER_SUBJECTS: &[&str] = &[
    "found",
    "installed",
    "local",
    "host",
    "present",
    "require",
    "need",
    "must",
    "only",
    "cannot",
    "fail",
    "no ",
    "without",
    "omit",
    "filter",
    "deprecat",
    "reject",
    "check",
    "try",
    "number",
    "kernel",
    "version",
    "search",
    "ptx",
    "replac",
    "toolkit",
];

impl Target {
    /// Reads `gfx942:xnack-`, `sm_90a` or `compute_90`.
    pub fn named(word: &str) -> Option<Target> {
        if let Some(number) = after_any(word, &["sm_", "compute_", "lto_"]) {
            return Target::numbered(number);
        }
        let mut parts = word.strip_prefix("gfx")?.split(':');
        let processor = parts.next()?;
        let is_processor = processor.starts_with(|c: char| c.is_ascii_digit())
            && match processor.strip_suffix("-generic") {
                Some(series) => series.bytes().all(|b| b.is_ascii_digit() || b == b'-'),
                None => {
                    (3..=4).contains(&processor.len())
                        && processor.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'))
                }
            };
        let is_feature = |part| matches!(part, "xnack+" | "xnack-" | "sramecc+" | "sramecc-");
        (is_processor && processor != "000" && parts.all(is_feature))
            .then(|| Target(word.to_owned()))
    }

    /// Reads NVIDIA's `86`, `90a-real` or `8.6+PTX`.
    fn numbered(word: &str) -> Option<Target> {
        let suffixes = ["-real", "-virtual", "+PTX"];
        let word = suffixes.iter().find_map(|suffix| word.strip_suffix(suffix)).unwrap_or(word);
        let number = word.strip_suffix(['a', 'f']).unwrap_or(word);
        let digits = match number.split_once('.') {
            Some((major, minor)) if minor.len() == 1 => format!("{major}{minor}"),
            _ => number.to_owned(),
        };
        let is_known = digits.starts_with(|c: char| matches!(c, '1'..='9'))
            && digits.parse().is_ok_and(|number: u16| (20..200).contains(&number));
        is_known.then(|| Target(format!("sm_{digits}{}", &word[number.len()..])))
    }

    /// The target that `COMPILER_HAS_TARGET_ID_gfx90a_xnack_on` checks.
    pub fn checked_by(check: &str) -> Option<Target> {
        let mut name = check.strip_prefix("COMPILER_HAS_TARGET_ID_")?.to_owned();
        for (spelt, meant) in [
            ("_on", "+"),
            ("_off", "-"),
            ("_xnack", ":xnack"),
            ("_sramecc", ":sramecc"),
            ("_", "-"),
        ] {
            name = name.replace(spelt, meant);
        }
        Target::named(&name)
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    /// Whether this is `plain` with its architecture's own features, as `sm_120a` is `sm_120`.
    pub fn specialises(&self, plain: &Target) -> bool {
        self.0.starts_with("sm_") && self.0.strip_suffix(['a', 'f']) == Some(&plain.0)
    }

    pub fn is_nvidias(&self) -> bool {
        self.0.starts_with("sm_")
    }

    /// The name without its features.
    pub fn processor(&self) -> &str {
        self.0.split(':').next().unwrap_or(&self.0)
    }
}

impl TargetList {
    /// Far more than there are GPUs. A longer list stays open.
    pub const MOST: usize = 256;

    /// What a CMake or environment variable asks for, if it is one that selects targets.
    pub fn of_variable(name: &str, value: &str) -> Option<TargetList> {
        if let Some(architecture) =
            name.strip_prefix("Kokkos_ARCH_").or(name.strip_prefix("KOKKOS_ARCH_"))
        {
            let is_on = ["on", "true", "yes", "1"].iter().any(|on| value.eq_ignore_ascii_case(on));
            let target = kokkos_target(architecture)?;
            return is_on.then(|| TargetList { targets: vec![target], ..TargetList::default() });
        }
        if name.contains("FLAGS") || name.ends_with("GENCODE") {
            let mut list = TargetList::default();
            flags::flagged_targets(value).for_each(|(target, code)| list.push(target, code));
            return (!list.targets.is_empty()).then_some(list);
        }
        if !contains_any(name, &["ARCH", "TARGET", "COMPUTE_CAP"]) {
            return None;
        }
        let selects = pattern!(concat!(
            r"(?:^|_)(?:(?:AMD)?GPU_(?:BUILD_)?TARGETS?|(?:CUDA|NVCC|HIP|ROCM|GPU|AMDGPU|GFX)_?",
            r"ARCH(?:S|ITECTURES?|_LIST|_BIN|_PTX)?|CUDA_COMPUTE_CAPABILITIES)$"
        ));
        let is_nvidia = name.contains("CUDA") || name.contains("NVCC");
        let maker = if is_nvidia { Maker::Nvidia } else { Maker::Any };
        let bare = if name.ends_with("_PTX") { TargetCode::Ptx } else { TargetCode::Machine };
        (selects.is_match(name) && !has_word(name, MERELY_POSSIBLE))
            .then(|| TargetList::parse(value, maker, Some(bare)))
    }

    /// The list in a line like `Using CUDA architectures: 75;89` or `Compiling for gfx90a`.
    pub fn of_statement(text: &str) -> Option<TargetList> {
        if !contains_any(text, &["gfx", "sm_", "CUDA", "Cuda", "cuda", "NVIDIA"]) {
            return None;
        }
        let statement = pattern!(concat!(
            r#"^(?<label>[A-Za-z_][A-Za-z0-9_ :()-]*?)[ :=]+["'\[]?"#,
            r"(?<list>(?:gfx|sm_|compute_)?[0-9][A-Za-z0-9_.:+;, '-]*)[\]\x22]?(?: \(.*)?$"
        ));
        // The machine's own GPU may follow the list.
        let text = text.split(" CMAKE_CUDA_ARCHITECTURES_NATIVE").next()?;
        let parts = statement.captures(text)?;
        let maker = announced_maker(&parts["label"].to_ascii_lowercase())?;
        let list = TargetList::parse(parts["list"].trim_end_matches('.'), maker, None);
        (!list.open && !list.targets.is_empty()).then_some(list)
    }

    /// The list of a makefile that prints its variable of flags: `NVCC_GENCODE is -gencode=…`.
    pub fn of_printed_flags(text: &str) -> Option<TargetList> {
        let flags = after_any(text.strip_prefix("NVCC_GENCODE")?, &[" is ", ": ", " = "])?;
        TargetList::of_variable("NVCC_GENCODE", flags)
    }

    /// The label and list of a line that speaks for the whole project, unlike one about a part of it.
    pub fn kept(text: &str) -> Option<(String, TargetList)> {
        let (label, list) = text.split_once(':')?;
        let label = label.trim_end();
        let is_whole = contains_any(label, &["arget", "rch", "TARGETS", "ARCH"])
            && pattern!(concat!(
                r"(?i)^(?:using |building for )?(?:device|gpu|amdgpu|hip|rocm|cuda)[ _]",
                r"(?:(?:supported )?target architectures|targets|architectures|archs)$"
            ))
            .is_match(label);
        if !is_whole {
            return None;
        }
        let maker =
            if label.to_ascii_lowercase().contains("cuda") { Maker::Nvidia } else { Maker::Any };
        let list = TargetList::parse(list, maker, None);
        (!list.open && !list.targets.is_empty()).then(|| (label.to_owned(), list))
    }

    fn push(&mut self, target: Target, code: Option<TargetCode>) {
        if let Some(code) = code.max(self.codes.get(&target).copied()) {
            self.codes.insert(target.clone(), code);
        }
        self.targets.push(target);
    }

    /// `bare` is what a number with no suffix means. A printed list may have dropped the suffixes.
    fn parse(value: &str, maker: Maker, bare: Option<TargetCode>) -> TargetList {
        let mut list = TargetList::default();
        for word in value.split([';', ',', ' ', '"', '\'', '\\']).filter(|word| !word.is_empty()) {
            let numbered = || if maker == Maker::Nvidia { Target::numbered(word) } else { None };
            match Target::named(word).or_else(numbered) {
                Some(target) if list.targets.len() < TargetList::MOST => {
                    let code = if target.is_nvidias() { code_of(word).or(bare) } else { None };
                    list.push(target, code);
                }
                _ => list.open = true,
            }
        }
        list
    }
}

/// What a target's spelling asks for.
pub fn code_of(word: &str) -> Option<TargetCode> {
    if word.starts_with("compute_") || word.ends_with("-virtual") {
        return Some(TargetCode::Ptx);
    }
    (word.starts_with("sm_") || word.ends_with("-real")).then_some(TargetCode::Machine)
}

/// Whose targets follow `label`, if it announces those that are built.
fn announced_maker(label: &str) -> Option<Maker> {
    // The list is what the label ends in: `CUDA architectures: 70`, never `… architecture bits: 64`.
    let names_list = pattern!(concat!(
        r"(?:(?:arch(?:e?s|itectures?)?|targets?|capabilit(?:y|ies))(?:\(s\)| ?\([a-z ]*\))?",
        r"(?:[ _](?:list|bin|is|are|to|be|set|used|for|selected|enabled|specified|requested",
        r"|buil[a-z]+|compil[a-z]+))*",
        r"|(?:compiling|building) for)[ :]*$"
    ));
    let is_built = label.starts_with("checking for rocm support for gpu targets")
        || !(has_word(label, MERELY_POSSIBLE) || has_word(label, OTHER_SUBJECTS));
    let is_nvidia = contains_any(label, &["cuda", "nvidia", "nvcc"]);
    (is_built && names_list.is_match(label)).then_some(if is_nvidia {
        Maker::Nvidia
    } else {
        Maker::Any
    })
}

/// Whether a word of `label` starts with one of `starts`, perhaps after `un`.
fn has_word(label: &str, starts: &[&str]) -> bool {
    let label = label.to_ascii_lowercase();
    starts.iter().any(|word| {
        label.match_indices(word).any(|(at, _)| {
            let before = label[..at].trim_end_matches("un");
            !before.ends_with(|c: char| c.is_ascii_alphabetic())
        })
    })
}

/// Kokkos has a switch for each target, which spells out its number: `AMPERE80`, `AMD_GFX90A`.
fn kokkos_target(architecture: &str) -> Option<Target> {
    let (series, number) = architecture.split_at(architecture.find(|c: char| c.is_ascii_digit())?);
    match series {
        "KEPLER" | "MAXWELL" | "PASCAL" | "VOLTA" | "TURING" | "AMPERE" | "ADA" | "HOPPER"
        | "BLACKWELL" => Target::numbered(number),
        "AMD_GFX" | "VEGA" | "NAVI" => {
            Target::named(&format!("gfx{}", number.trim_end_matches("_APU").to_ascii_lowercase()))
        }
        _ => None,
    }
}
