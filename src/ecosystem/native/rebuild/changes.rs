//! Two snapshots → the options and flags of each build, and the changes that a trial can revert.

use std::collections::{BTreeMap, BTreeSet};

use super::safe;
use crate::bisect::{Candidate, Departure, Plan};
use crate::diff;
use crate::ecosystem::native::flags::{self, Settings, aspect_of};
use crate::ecosystem::native::{CMAKE_OPTION, COMPILE_FLAG};
use crate::model::{Change, Fact, Kind, Section, Side, Snapshot, Value};

/// Each language's variable. CMake starts `CMAKE_<language>_FLAGS` from it.
pub const LANGUAGES: [(&str, &str); 5] = [
    ("C", "CFLAGS"),
    ("CXX", "CXXFLAGS"),
    ("Fortran", "FFLAGS"),
    ("CUDA", "CUDAFLAGS"),
    ("HIP", "HIPFLAGS"),
];

/// By name, the value in the old build and in the new.
pub type Values = BTreeMap<String, [Option<String>; 2]>;

#[derive(Default)]
pub struct Changes {
    pub options: Values,
    /// Under names such as `CFLAGS maths` and `CXX maths`.
    pub flags: Values,
    /// Flags that only compile lines show. They mostly follow from an option or a compiler.
    pub compiled: Vec<(Candidate, [Option<String>; 2])>,
}

impl Changes {
    pub fn between(builds: [&Snapshot; 2], plan: &mut Plan) -> Changes {
        let [old, new] = builds
            .map(|build| Snapshot { sections: build.portable_sections(), ..Snapshot::default() });
        let mut changes = Changes::default();
        for kind in [CMAKE_OPTION, COMPILE_FLAG] {
            let (old, Some(new)) = diff::main_pair(kind, &old, &new) else { continue };
            let names = old.into_iter().chain([new]).flat_map(Section::present).map(|it| it.0);
            for name in BTreeSet::from_iter(names) {
                let sides = [old, Some(new)].map(|section| diff::side(section, name));
                changes.add(new, name, sides, plan);
            }
        }
        changes
    }

    fn add(&mut self, section: &Section, name: &str, sides: [Side; 2], plan: &mut Plan) {
        let is_compiled =
            LANGUAGES.iter().any(|(language, _)| name.split(' ').next() == Some(language));
        let change = Change::new(section, name, sides[0].clone(), sides[1].clone());
        // Unknown is not absent, so both builds get the one value that is known.
        let is_known = sides.iter().all(|side| side.fact().is_some());
        let [old, new] = [0, 1]
            .map(|at| sides[at].fact().or(sides[1 - at].fact()).and_then(|it| it.value.text()));
        let checked =
            [old, new].map(|value| value.map(|it| checked(section.kind, name, it)).transpose());
        let values = match checked {
            [Ok(old), Ok(new)] => [old, new],
            _ if section.kind == COMPILE_FLAG && is_compiled => return,
            [Err(why), _] | [_, Err(why)] => {
                return plan
                    .departures
                    .push(Departure { name: name.to_owned(), how: format!("left out: {why}") });
            }
        };
        let candidate = change.filter(|_| is_known && values[0] != values[1]).map(candidate);
        if section.kind == COMPILE_FLAG && is_compiled {
            return self.compiled.extend(candidate.map(|it| (it, values)));
        } else if section.kind == COMPILE_FLAG {
            self.flags.insert(name.to_owned(), values);
        } else if let Some(whole) = &candidate
            && let Some(parts) = self.split(whole, &values)
        {
            return plan.candidates.extend(parts);
        } else {
            self.options.insert(name.to_owned(), values);
        }
        plan.candidates.extend(candidate);
    }

    /// Where several flags of `CMAKE_CXX_FLAGS` changed, each aspect is a change of its own, and the
    /// option stands for the rest.
    fn split(&mut self, whole: &Candidate, values: &[Option<String>; 2]) -> Option<Vec<Candidate>> {
        let name = &whole.change.name;
        let (language, _) =
            LANGUAGES.iter().find(|(it, _)| *name == format!("CMAKE_{it}_FLAGS"))?;
        let words =
            values.each_ref().map(|it| it.as_deref().unwrap_or_default().split_whitespace());
        let [old, new] = words.clone().map(Settings::of);
        let aspects = old.aspects().zip(new.aspects()).filter(|(old, new)| old != new);
        let moved: Vec<_> = aspects.map(|((aspect, old), (_, new))| (aspect, [old, new])).collect();
        let is_rest =
            |word: &&str| moved.iter().all(|(aspect, _)| Some(*aspect) != aspect_of(word));
        let rest = words.map(|words| Some(Vec::from_iter(words.filter(is_rest)).join(" ")));
        let mut parts =
            Vec::from_iter((rest[0] != rest[1]).then(|| candidate(whole.change.clone())));
        if moved.len() + parts.len() < 2 {
            return None;
        }
        self.options.insert(name.clone(), rest);
        for (aspect, values) in moved {
            let name = format!("{language} {aspect}");
            let side = |value: &Option<String>, of: &Side| {
                Side::Known(Fact::new(value.clone().map_or(Value::Absent, Value::Is), of.at()))
            };
            let (old, new) =
                (side(&values[0], &whole.change.old), side(&values[1], &whole.change.new));
            let change = Change::of_machine(COMPILE_FLAG, &name, old, new);
            parts
                .extend(change.map(|it| candidate(Change { thing: flags::identity(&name), ..it })));
            self.flags.insert(name, values);
        }
        Some(parts)
    }
}

fn candidate(change: Change) -> Candidate {
    Candidate { remedy: change.remedy(), change }
}

fn checked(kind: Kind, name: &str, value: &str) -> Result<String, &'static str> {
    match kind {
        _ if kind == CMAKE_OPTION => safe::option(name, value),
        _ if safe::are_flags(value) => Ok(value.to_owned()),
        _ => Err("its flags are not plain; set them in the command"),
    }
}
