//! One job for each item, on a few threads.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

/// The results, in the order of the items. The calling thread is one of the `jobs` workers.
pub fn map<T: Sync, U: Send>(items: &[T], jobs: usize, work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claims.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut done = thread::scope(|scope| {
        // A thread that the machine refuses only leaves more for the others.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
        let helpers: Vec<_> = (1..jobs.min(items.len())).filter_map(spawn).collect();
        let mut done = worker();
        for helper in helpers {
            done.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        done
    });
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}

/// As [`map`], up to and including the first item whose result is a `Break`.
pub fn map_until<T: Sync, U: Send>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> ControlFlow<U, U> + Sync,
) -> Vec<U> {
    let last = AtomicUsize::new(usize::MAX);
    let results = map(&items.iter().enumerate().collect::<Vec<_>>(), jobs, |&(index, item)| {
        (index <= last.load(Ordering::Relaxed)).then(|| match work(item) {
            ControlFlow::Continue(result) => result,
            ControlFlow::Break(result) => {
                last.fetch_min(index, Ordering::Relaxed);
                result
            }
        })
    });
    results.into_iter().flatten().take(last.into_inner().saturating_add(1)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_keep_the_order_of_the_items() {
        let items: Vec<u32> = (0..500).collect();
        for jobs in [0, 1, 7] {
            assert_eq!(super::map(&items, jobs, |n| n + 1), (1..=500).collect::<Vec<_>>());
        }
    }
}
