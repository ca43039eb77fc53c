//! Values, and the strings of bits that they are stored and passed as.

use std::collections::BTreeMap;

use smallvec::SmallVec;
use veriptx_ir::semantics::{Domain, Scalar, Sign};

use crate::term::{Term, Terms};

/// One scalar of a value. Only the source's are ever poison or `undef`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Lane {
    pub bits: Term,
    pub poison: Term,
    /// Whether it is a literal `undef` that has only been moved. Arithmetic takes that for zero.
    pub undef: Term,
}

pub type Lanes = SmallVec<[Lane; 1]>;

impl Lane {
    pub fn of(bits: Term) -> Self {
        Self { bits, poison: Term::FALSE, undef: Term::FALSE }
    }

    pub fn scalar(self) -> Scalar<Term> {
        Scalar { bits: self.bits, poison: self.poison }
    }

    /// Whether the target may have anything in its place.
    pub fn excuse(self, t: &Terms) -> Term {
        t.or(self.poison, self.undef)
    }

    /// Some function of this lane.
    pub fn map(self, bits: Term) -> Self {
        Self { bits, undef: Term::FALSE, ..self }
    }
}

impl From<Scalar<Term>> for Lane {
    fn from(Scalar { bits, poison }: Scalar<Term>) -> Self {
        Self { poison, ..Self::of(bits) }
    }
}

/// A string of `width` bits. Where it has no piece, nothing is known of it, or nothing is asked.
#[derive(Clone, Default)]
pub struct Data {
    pub width: u64,
    /// How the bits above the only piece follow from it. That holds even if it is poison, since `freeze` relies on it.
    pub extension: Option<Sign>,
    /// Under their first bits.
    pieces: BTreeMap<u64, Lane>,
}

impl Data {
    pub fn new(width: u64, pieces: impl IntoIterator<Item = (u64, Lane)>) -> Self {
        Self { width, extension: None, pieces: pieces.into_iter().collect() }
    }

    pub fn of(t: &Terms, lane: Lane) -> Self {
        Self::new(t.width(lane.bits).into(), [(0, lane)])
    }

    /// New unknowns, of `unit` bits each.
    pub fn unknown(t: &Terms, width: u64, unit: u32) -> Self {
        let piece = |start: u64| (start, Lane::of(t.unknown((width - start).min(unit.into()) as u32)));
        Self::new(width, (0..width).step_by(unit as usize).map(piece))
    }

    pub fn pieces(&self) -> impl Iterator<Item = (u64, Lane)> {
        self.pieces.iter().map(|(&start, &lane)| (start, lane))
    }

    /// The `width` bits from `start` on.
    pub fn part(&self, t: &Terms, start: u64, width: u64) -> Self {
        let first = self.pieces.range(..=start).next_back().map_or(start, |(&first, _)| first);
        let clip = |(&at, &lane): (&u64, &Lane)| {
            let (from, to) = (at.max(start), (at + u64::from(t.width(lane.bits))).min(start + width));
            let bits = || t.extract(lane.bits, (from - at) as u32, (to - from) as u32);
            (from < to).then(|| (from - start, Lane { bits: bits(), ..lane }))
        };
        Self::new(width, self.pieces.range(first..start + width).filter_map(clip))
    }

    /// The same as one lane, which is not empty.
    pub fn lane(&self, t: &Terms, start: u64, width: u32) -> Lane {
        let (mut parts, mut end) = (Vec::new(), 0);
        let gap = |width: u64| (width > 0).then(|| Lane::of(t.unknown(width as u32)));
        for (at, lane) in self.part(t, start, width.into()).pieces() {
            parts.extend(gap(at - end).into_iter().chain([lane]));
            end = at + u64::from(t.width(lane.bits));
        }
        parts.extend(gap(u64::from(width) - end));
        let join = |low: Lane, high: Lane| Lane {
            bits: t.concat(high.bits, low.bits),
            poison: t.or(low.poison, high.poison),
            undef: t.and(low.undef, high.undef),
        };
        parts.into_iter().reduce(join).expect("a lane has bits")
    }

    /// Puts `other` at `start`.
    pub fn overwrite(&mut self, t: &Terms, start: u64, other: &Self) {
        let end = start + other.width;
        let mut after = self.pieces.split_off(&start);
        after.extend(self.pieces.pop_last());
        let (old, first) =
            (Self { width: self.width, extension: None, pieces: after }, self.end_of_pieces(t));
        let shifted =
            |part: &Self, by: u64| part.pieces().map(|(at, lane)| (at + by, lane)).collect::<Vec<_>>();
        self.pieces.extend(shifted(&old.part(t, first, start - first), first));
        self.pieces.extend(shifted(other, start));
        self.pieces.extend(shifted(&old.part(t, end, self.width.saturating_sub(end)), end));
    }

    fn end_of_pieces(&self, t: &Terms) -> u64 {
        self.pieces.last_key_value().map_or(0, |(at, lane)| at + u64::from(t.width(lane.bits)))
    }
}
