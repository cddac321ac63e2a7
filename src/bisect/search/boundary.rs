//! Where a series turns from good to bad.

use std::collections::BTreeSet;

use super::Verdict;

/// After this many skips the boundary is left as wide as it is.
const MOST_SKIPS: usize = 12;

/// Two places in a series. Those between them, if any, could not be tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Boundary {
    pub good: usize,
    pub bad: usize,
}

/// Searches a series that is good at 0 and bad at `last`. Places in `untestable` are never tried.
pub fn boundary<E>(
    last: usize,
    mut untestable: BTreeSet<usize>,
    mut trial: impl FnMut(usize) -> Result<Verdict, E>,
) -> Result<Boundary, E> {
    let (mut good, mut bad, mut skipped) = (0, last, Vec::new());
    while skipped.len() < MOST_SKIPS {
        let open: Vec<usize> = (good + 1..bad).filter(|at| !untestable.contains(at)).collect();
        // Skips come in runs, so try the middle of the longest stretch that holds none.
        let stretches = open.chunk_by(|a, b| !skipped.iter().any(|skip| (a..b).contains(&skip)));
        let Some(stretch) = stretches.max_by_key(|stretch| stretch.len()) else { break };
        let at = stretch[stretch.len() / 2];
        match trial(at)? {
            Verdict::Good => good = at,
            Verdict::Bad => bad = at,
            Verdict::Skip => {
                untestable.insert(at);
                skipped.push(at);
            }
        }
    }
    Ok(Boundary { good, bad })
}
