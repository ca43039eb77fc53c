//! Polynomials with coefficients modulo 2^64, over numbered atoms.

use std::collections::BTreeMap;

use smallvec::SmallVec;

/// Its atoms, in order.
pub(super) type Monomial = SmallVec<[usize; 3]>;

/// No coefficient is zero.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Polynomial(pub BTreeMap<Monomial, u64>);

/// The numbers below 2^`bits`, as a mask.
pub(super) fn low_mask(bits: u32) -> u64 {
    u64::MAX.unbounded_shr(64 - bits.min(64))
}

impl Polynomial {
    pub fn of(monomial: Monomial, coefficient: u64) -> Self {
        Self((coefficient != 0).then_some((monomial, coefficient)).into_iter().collect())
    }

    pub fn constant(value: u64) -> Self {
        Self::of(Monomial::new(), value)
    }

    pub fn as_constant(&self) -> Option<u64> {
        self.0.keys().all(|it| it.is_empty()).then(|| self.0.values().sum())
    }

    pub fn add_monomial(&mut self, monomial: Monomial, coefficient: u64) {
        let sum = self.0.remove(&monomial).unwrap_or(0).wrapping_add(coefficient);
        self.0.extend((sum != 0).then_some((monomial, sum)));
    }

    /// This, plus `other` times `factor`.
    pub fn plus(mut self, other: &Self, factor: u64) -> Self {
        other.0.iter().for_each(|(it, &own)| self.add_monomial(it.clone(), own.wrapping_mul(factor)));
        self
    }

    pub fn minus(self, other: &Self) -> Self {
        self.plus(other, u64::MAX)
    }

    /// This, plus `other` times 2^`count`.
    pub fn plus_shifted(self, other: &Self, count: u32) -> Self {
        self.plus(other, 1u64.unbounded_shl(count))
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        for ((a, &x), (b, &y)) in self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b))) {
            let mut monomial: Monomial = a.iter().chain(b).copied().collect();
            monomial.sort_unstable();
            product.add_monomial(monomial, x.wrapping_mul(y));
        }
        product
    }
}
