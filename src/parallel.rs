//! Works through a list on a few threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The results in the order of `items`, or the first item's error. No work starts after an error.
pub fn in_parallel<'a, T: Sync, R: Send, E: Send>(
    items: &'a [T],
    most_threads: usize,
    work: impl Fn(&'a T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut results = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return results };
            let result = work(item).inspect_err(|_| next.store(items.len(), Ordering::Relaxed));
            results.push((index, result));
        }
    };
    let count = most_threads.min(items.len());
    let mut results: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|_| scope.spawn(worker)).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined
            .flat_map(|done| done.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
