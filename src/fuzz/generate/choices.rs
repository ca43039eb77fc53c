//! Decisions that a fuzzer's bytes make. Once those run out, each is the first that is on offer.

use arbitrary::Unstructured;
use fastrand::Rng;

pub(in crate::fuzz) struct Choices<'u, 'a>(pub &'u mut Unstructured<'a>);

impl Choices<'_, '_> {
    pub fn is_spent(&self) -> bool {
        self.0.is_empty()
    }

    pub fn below(&mut self, count: u32) -> u32 {
        self.0.int_in_range(0..=count.saturating_sub(1)).unwrap_or(0)
    }

    /// True once in `times`.
    pub fn chance(&mut self, times: u32) -> bool {
        self.below(times) + 1 == times
    }

    /// `options` is not empty.
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize].clone()
    }

    /// For more choices than the bytes should pay for.
    pub fn rng(&mut self) -> Rng {
        Rng::with_seed(self.below(1 << 16).into())
    }
}
