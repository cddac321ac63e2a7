//! Two snapshots → what the solver is asked for on each side, and the changes that a trial can revert.

use std::collections::BTreeSet;

use crate::bisect::{Candidate, Departure, Plan};
use crate::diff;
use crate::ecosystem::conda::channel;
use crate::ecosystem::conda::locks::write::{self, spec};
use crate::model::{Change, ChangeKind, Fact, Remedy, Section, Side, Value};
use crate::text::{lists, pattern};

/// The only channels that an input can choose. Any other name would let it say whose code runs.
const PUBLIC_CHANNELS: &str = "conda-forge bioconda nvidia pytorch rapidsai defaults";

pub fn specs(sections: [&Section; 2], plan: &mut Plan) -> [Vec<String>; 2] {
    let mut specs = [Vec::new(), Vec::new()];
    for name in BTreeSet::from_iter(sections.iter().flat_map(|it| it.present()).map(|it| it.0)) {
        let [old, new] = sections.map(|section| diff::side(Some(section), name));
        let mut depart = |how| plan.departures.push(Departure { name: name.to_owned(), how });
        let wanted = match (want(name, &old), want(name, &new)) {
            (Ok(old), Ok(new)) => [old, new],
            // Unknown is not absent, so both environments get the one version that is known.
            (Ok(Some(spec)), Err(why)) | (Err(why), Ok(Some(spec))) => {
                depart(format!("{spec} in both, as in one build {why}"));
                [Some(spec.clone()), Some(spec)]
            }
            (Err(why), _) | (_, Err(why)) => {
                depart(format!("left out: {why}"));
                continue;
            }
        };
        if wanted[0] != wanted[1] {
            let change = Change::new(sections[1], name, old.clone(), new.clone());
            let candidate = match change {
                Some(change) => Some(Candidate { remedy: change.remedy(), change }),
                None => rebuilt(sections[1], name, [&old, &new]),
            };
            plan.candidates.extend(candidate);
        }
        specs.iter_mut().zip(wanted).for_each(|(specs, spec)| specs.extend(spec));
    }
    specs
}

/// `None` for a package that is absent.
fn want(name: &str, side: &Side) -> Result<Option<String>, &'static str> {
    let fact = side.fact().ok_or("it is not shown")?;
    let spec = fact.is_present().then(|| spec(name, fact)).transpose()?;
    // `a=1=b.conda` is also the name of a file that conda would install.
    match spec.as_ref().is_some_and(|it| pattern!(r"\.(?:conda|tar\.bz2|ya?ml|txt)$").is_match(it))
    {
        true => Err("not a valid name and version"),
        false => Ok(spec),
    }
}

/// Another build of one version is no drift, but it can be the cause, and often must move with it.
fn rebuilt(section: &Section, name: &str, sides: [&Side; 2]) -> Option<Candidate> {
    let [old, new] = sides.map(|side| {
        let fact = side.present()?;
        let value = Value::Is(format!("{}={}", fact.value.text()?, fact.package.build.as_ref()?));
        Some(Side::Known(Fact::new(value, fact.at)))
    });
    let change = Change::new(section, name, old?, new?)?;
    let requirement = format!("{name}={}", change.old.text()?);
    let remedy = Remedy::Pin { installer: Some("conda"), requirement };
    Some(Candidate { change: Change { how: ChangeKind::Changed, ..change }, remedy })
}

/// Those that may be passed on, and the others.
pub fn channels(sections: [&Section; 2]) -> (Vec<String>, Vec<String>) {
    let named = sections.into_iter().flat_map(write::channels);
    let mut seen = BTreeSet::new();
    let public = |name: String| {
        let mut all = PUBLIC_CHANNELS.split(' ');
        all.find(|it| channel::is_same(it, &name)).map_or(name, str::to_owned)
    };
    named
        .map(public)
        .filter(|it| seen.insert(it.clone()))
        .partition(|it| lists(PUBLIC_CHANNELS, it))
}
