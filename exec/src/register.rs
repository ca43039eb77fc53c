//! A register of `N` lanes: 32 in a warp, and one in a replay.

use crate::cell::Cell;

/// The lanes of a mask, from the lowest.
#[inline]
pub(crate) fn each(mut lanes: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize);
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

#[derive(Clone)]
pub(crate) struct Register<const N: usize> {
    pub bits: [u64; N],
    /// The lanes with a bit that is not defined. Most registers never have one, and so never get `undef`.
    pub tainted: u32,
    undef: Option<Box<[u64; N]>>,
}

impl<const N: usize> Default for Register<N> {
    fn default() -> Self {
        Self { bits: [0; N], tainted: 0, undef: None }
    }
}

impl<const N: usize> Register<N> {
    pub const ALL: u32 = u32::MAX >> (32 - N);

    #[inline]
    pub fn get(&self, lane: usize) -> Cell {
        match &self.undef {
            Some(undef) if self.tainted >> lane & 1 == 1 => {
                Cell { bits: self.bits[lane], undef: undef[lane] }
            }
            _ => Cell::defined(self.bits[lane]),
        }
    }

    #[inline]
    pub fn set(&mut self, lane: usize, cell: Cell) {
        self.bits[lane] = cell.bits;
        self.tainted &= !(1 << lane);
        if !cell.is_defined() {
            self.tainted |= 1 << lane;
            self.undef.get_or_insert_with(|| Box::new([0; N]))[lane] = cell.undef;
        }
    }

    #[inline]
    pub fn fill(&mut self, lanes: u32, cell: Cell) {
        match cell.is_defined() {
            true => self.assign(lanes, &[cell.bits; N]),
            false if lanes == Self::ALL => {
                (self.bits, self.tainted) = ([cell.bits; N], lanes);
                **self.undef.get_or_insert_with(|| Box::new([0; N])) = [cell.undef; N];
            }
            false => each(lanes).for_each(|lane| self.set(lane, cell)),
        }
    }

    /// Gives `lanes` these defined bits.
    #[inline]
    pub fn assign(&mut self, lanes: u32, bits: &[u64; N]) {
        self.tainted &= !lanes;
        match lanes == Self::ALL {
            true => self.bits = *bits,
            false => each(lanes).for_each(|lane| self.bits[lane % N] = bits[lane % N]),
        }
    }

    /// The lanes whose lowest bit is set.
    #[inline]
    pub fn truths(&self) -> u32 {
        self.bits.iter().enumerate().fold(0, |truths, (lane, &bits)| truths | (bits as u32 & 1) << lane)
    }
}

#[inline]
pub(crate) fn copy<const N: usize>(registers: &mut [Register<N>], to: usize, from: usize, lanes: u32) {
    let Ok([to, from]) = registers.get_disjoint_mut([to, from]) else { return };
    to.assign(lanes, &from.bits);
    match lanes & from.tainted {
        0 => {}
        tainted if lanes == Register::<N>::ALL => {
            to.tainted = tainted;
            to.undef.clone_from(&from.undef);
        }
        tainted => each(tainted).for_each(|lane| to.set(lane, from.get(lane))),
    }
}

/// Sets each of `lanes` of `results` to what `value` gives, and returns those for which that is `None`, or poison.
#[inline(always)]
pub(crate) fn tabulate(lanes: u32, results: &mut [u64], value: impl Fn(usize) -> Option<u64>) -> u32 {
    let mut poison = 0;
    let mut put = |lane: usize, result: &mut u64| {
        let bits = value(lane);
        *result = bits.unwrap_or(0);
        poison |= u32::from(bits.is_none()) << lane;
    };
    match <&mut [u64; 32]>::try_from(&mut *results) {
        // A loop of a known length is one that the compiler vectorizes.
        Ok(all) if lanes == u32::MAX => (0..32).for_each(|lane| put(lane, &mut all[lane])),
        _ => each(lanes).for_each(|lane| put(lane, &mut results[lane])),
    }
    poison
}
