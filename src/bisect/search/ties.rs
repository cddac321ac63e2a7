//! Changes that cannot be reverted apart.

use std::collections::BTreeMap;

use super::Mix;

/// For each change, all that must be reverted with it.
#[derive(Debug, Clone, Default)]
pub struct Ties(BTreeMap<usize, Mix>);

impl Ties {
    /// `needs(one, other)` says whether `one` cannot be reverted unless `other` is.
    pub fn among(changes: usize, needs: impl Fn(usize, usize) -> bool) -> Ties {
        let direct = |one| Mix::from_iter((0..changes).filter(|&other| needs(one, other)));
        let mut all: Vec<Mix> = (0..changes).map(direct).collect();
        for through in 0..changes {
            let further = all[through].clone();
            all.iter_mut().filter(|it| it.contains(&through)).for_each(|it| it.extend(&further));
        }
        Ties(all.into_iter().enumerate().collect())
    }

    pub fn needs(&self, one: usize, other: usize) -> bool {
        one == other || self.0.get(&one).is_some_and(|needed| needed.contains(&other))
    }

    /// The smallest mix that holds these changes and can be built.
    pub fn around(&self, mut mix: Mix) -> Mix {
        let needed: Mix = mix.iter().flat_map(|it| self.0.get(it)).flatten().copied().collect();
        mix.extend(needed);
        mix
    }

    /// The largest part of a mix that lacks a change and can be built.
    pub fn without(&self, mix: &Mix, change: usize) -> Mix {
        mix.iter().copied().filter(|&it| !self.needs(it, change)).collect()
    }
}
