//! The compiler flags that change the code generated, sorted by what they decide.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Change, Identity, Remedy, Rules, Value};
use crate::text::{after_any, lists, starts_with_any};

const OPTIMISATION: &str = "optimisation";
const STANDARD: &str = "standard";
const CPU: &str = "CPU";
const MATHS: &str = "maths";
const ABI: &str = "ABI";
const DEBUG: &str = "debug";
const ASPECTS: [&str; 6] = [OPTIMISATION, STANDARD, CPU, MATHS, ABI, DEBUG];

/// Each aspect's flags, without their dashes, their `no-` and their value.
const FAMILIES: &[(&str, &str)] = &[
    (OPTIMISATION, "flto fopenmp funroll-loops ftree-vectorize fstrict-aliasing fwrapv openmp GL"),
    (STANDARD, "std ansi"),
    (
        MATHS,
        "ffast-math ffp-contract ffp-model fp-model funsafe-math-optimizations ffinite-math-only \
         fmath-errno fassociative-math freciprocal-math fsigned-zeros ftrapping-math \
         frounding-math fcx-limited-range fexcess-precision ffloat-store munsafe-fp-atomics \
         fgpu-flush-denormals-to-zero use_fast_math fmad ftz prec-div prec-sqrt fp",
    ),
    (
        ABI,
        "D_GLIBCXX_USE_CXX11_ABI D_FILE_OFFSET_BITS D_TIME_BITS D_LIBCPP_ABI_VERSION fabi-version \
         stdlib m32 m64 mabi mfloat-abi mmacosx-version-min fexceptions frtti fshort-enums \
         fshort-wchar fsigned-char funsigned-char fpack-struct fcommon fdefault-integer-8 \
         fdefault-real-8",
    ),
    (
        DEBUG,
        "DNDEBUG DDEBUG D_DEBUG D_GLIBCXX_DEBUG D_GLIBCXX_ASSERTIONS D_FORTIFY_SOURCE \
         D_LIBCPP_HARDENING_MODE D_ITERATOR_DEBUG_LEVEL fsanitize device-debug G",
    ),
    (CPU, "arch"),
];

/// These hand the next word to another program.
const FORWARDING: &str = "-mllvm -Xptxas -Xclang -Xlinker -Xassembler -Xcudafe -Xfatbin";
const LONGEST_FLAG: usize = 100;
/// Far more than a build has, of flags in one aspect or of ways to set it.
const MOST: usize = 64;
/// What stands between the settings of files that differ, and for a file with no such flag.
const SEPARATOR: &str = "; ";
const NONE: &str = "none";

/// What one command sets: for each aspect, the last flag of each family.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings(BTreeMap<&'static str, BTreeMap<String, String>>);

impl Settings {
    pub fn of<'a>(mut words: impl Iterator<Item = &'a str>) -> Settings {
        let mut settings = Settings::default();
        while let Some(word) = words.next() {
            let word = word.trim_matches(['"', '\'']);
            if lists(FORWARDING, word) {
                words.next();
            } else if let Some(flags) = after_any(word, &["-Xcompiler=", "-Wp,"]) {
                flags.split(',').for_each(|flag| settings.add(flag.trim_matches(['"', '\''])));
            } else {
                settings.add(word);
            }
        }
        settings
    }

    fn add(&mut self, flag: &str) {
        let Some((aspect, family)) = classify(flag) else { return };
        let spelling = match flag {
            "-O" => "-O1",
            // The number of jobs changes no code.
            _ if family == "flto" && flag.contains('=') && flag != "-flto=thin" => "-flto",
            _ => flag.strip_prefix('-').filter(|it| it.starts_with("-std=")).unwrap_or(flag),
        };
        let flags = self.0.entry(aspect).or_default();
        if flags.len() < MOST {
            flags.insert(family, spelling.to_owned());
        }
    }

    /// Every aspect, and its flags in a fixed order if it has any.
    pub fn aspects(&self) -> impl Iterator<Item = (&'static str, Option<String>)> {
        ASPECTS.into_iter().map(|aspect| {
            let flags = self.0.get(aspect);
            (aspect, flags.map(|it| Vec::from_iter(it.values().map(String::as_str)).join(" ")))
        })
    }
}

pub fn aspect_of(flag: &str) -> Option<&'static str> {
    classify(flag).map(|(aspect, _)| aspect)
}

/// A flag's aspect, and the family in which the last one given wins.
fn classify(flag: &str) -> Option<(&'static str, String)> {
    let bare = after_any(flag, &["--", "-", "/"])?;
    if flag.len() > LONGEST_FLAG || bare.contains(['/', '\\', '$']) {
        return None;
    }
    let level = bare.strip_prefix('O');
    if level.is_some_and(|level| level.is_empty() || lists("0 1 2 3 4 s z g d x fast", level)) {
        return Some((OPTIMISATION, "O".to_owned()));
    }
    // With a dash, these ask for a list of headers.
    if lists("/MD /MDd /MT /MTd", flag) {
        return Some((ABI, "runtime".to_owned()));
    }
    let name = bare.split(['=', ':']).next()?.replacen("no-", "", 1);
    let name = name.strip_prefix('U').map_or_else(|| name.clone(), |rest| format!("D{rest}"));
    // `-arch=sm_80` and `-mcpu=gfx90a` are GPU targets.
    if name == "arch" && !bare.starts_with("arch:") || bare.contains("=gfx") {
        return None;
    }
    let listed = FAMILIES.iter().find(|(_, names)| lists(names, &name)).map(|(aspect, _)| *aspect);
    let is_machine = flag.starts_with("-m")
        && name.len() > 2
        && !starts_with_any(&name, &["module", "maxrreg", "mp", "multi"]);
    let aspect = listed.or(is_machine.then_some(CPU))?;
    Some((aspect, if name == "fsanitize" { bare.to_owned() } else { name }))
}

/// The ways in which a build's files set one aspect.
#[derive(Default)]
pub struct Ways(BTreeSet<Option<String>>);

impl Ways {
    /// Returns whether this is one more.
    pub fn add(&mut self, flags: Option<String>) -> bool {
        self.0.len() < MOST && self.0.insert(flags)
    }

    pub fn value(&self) -> Value {
        if self.0.iter().all(Option::is_none) {
            return Value::Absent;
        }
        let ways = self.0.iter().map(|way| way.as_deref().unwrap_or(NONE));
        Value::Is(Vec::from_iter(ways).join(SEPARATOR))
    }
}

/// One aspect is one thing, whichever language or variable shows it.
pub fn identity(name: &str) -> Identity {
    Identity::Setting(match name.split_once(' ') {
        Some((_, aspect)) if ASPECTS.contains(&aspect) => format!("{aspect} flags"),
        _ => name.to_owned(),
    })
}

pub struct Flags;

impl Rules for Flags {
    fn label(&self, name: &str) -> String {
        format!("compile flags for {name}")
    }

    fn may_grow_into(&self, part: &Value, whole: &Value) -> bool {
        let [part, whole] = [part, whole]
            .map(|value| BTreeSet::from_iter(value.text().unwrap_or(NONE).split(SEPARATOR)));
        part != whole && part.is_subset(&whole)
    }

    fn undo(&self, change: &Change) -> Option<Remedy> {
        Some(match change.old.text() {
            Some(old) => Remedy::Restore(format!("set {} back to {old}", change.name)),
            None => Remedy::Drop(format!("take {} out of {}", change.new.text()?, change.name)),
        })
    }
}
