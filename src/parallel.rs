//! Work on many functions at once.

use rayon::prelude::*;

/// Maps `items` on rayon's current pool, in order. The largest start first, so that no thread is left alone with one
/// at the end.
pub fn map_largest_first<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    size: impl Fn(&T) -> usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let mut queue: Vec<(usize, T)> = items.into_iter().enumerate().collect();
    if queue.len() <= 1 {
        return queue.into_iter().map(|(_, item)| work(item)).collect();
    }
    queue.sort_by_cached_key(|(_, item)| std::cmp::Reverse(size(item)));
    let mut done: Vec<(usize, R)> =
        queue.into_iter().par_bridge().map(|(index, item)| (index, work(item))).collect();
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
