//! Where the target's memory may differ from the source's.
//!
//! Two histories are lined up by the places of their writes. A write that only one side makes, or that the
//! two make differently, leaves a hole, and one that both make alike fills it. Outside the holes the target's
//! bytes refine the source's, so only an access near a hole needs the solver. Nor is there a hole where the other
//! side plainly holds the written bytes already, as when stores were merged.

use std::cmp::Ordering;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Data, Extent, Memories, Memory, MemoryNode, Place};
use crate::term::{Term, Terms};

/// Past this, holes are merged into one that holds everything.
const MAX_HOLES: usize = 256;
/// The longest write that is compared byte by byte.
const MAX_COMPARED_BYTES: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Hole {
    pub extent: Extent,
    /// Of the write that made it.
    pub place: Place,
}

#[derive(Clone, Default)]
pub(super) struct Holes(Rc<Vec<Hole>>);

impl Holes {
    pub fn iter(&self) -> impl Iterator<Item = Hole> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn covers(&self, terms: &Terms, extent: Extent) -> bool {
        self.iter().any(|hole| terms.plainly_covers(hole.extent, extent))
    }

    pub fn with(mut self, terms: &Terms, new: impl IntoIterator<Item = Hole>) -> Self {
        for mut hole in new {
            if !self.covers(terms, hole.extent) {
                if self.0.len() >= MAX_HOLES {
                    hole.extent = Extent::All;
                }
                let holes = Rc::make_mut(&mut self.0);
                holes.retain(|old| !terms.plainly_covers(hole.extent, old.extent));
                holes.push(hole);
            }
        }
        self
    }

    pub fn without(self, terms: &Terms, filled: Extent) -> Self {
        if self.is_empty() {
            return self;
        }
        let mut left = Vec::new();
        for hole in self.iter().filter(|hole| !terms.plainly_covers(filled, hole.extent)) {
            let span = terms
                .relative_span(hole.extent, filled)
                .filter(|_| hole.extent.provenance() == filled.provenance());
            match (hole.extent, span) {
                (Extent::Bytes { start, .. }, Some((from, to, len))) if from < len && to > 0 => {
                    let ends = [(0, from), (to, len)].into_iter().filter(|(from, to)| from < to);
                    let extents = ends
                        .map(|(from, to)| terms.bytes(terms.offset(start, from as u64), (to - from) as u64));
                    left.extend(extents.map(|extent| Hole { extent, ..hole }));
                }
                _ => left.push(hole),
            }
        }
        Self(Rc::new(left))
    }
}

pub(super) struct Differences<'a> {
    memories: &'a Memories<'a>,
    known: FxHashMap<(Memory, Memory), Holes>,
    /// Places where the source is proved to write what is there already.
    idle: FxHashSet<Place>,
    /// Whether bytes were taken to agree that the two sides got from different writes.
    pub relied_on_contents: bool,
}

fn place_of(node: &MemoryNode) -> Option<Place> {
    match node {
        MemoryNode::Arbitrary(_) => None,
        MemoryNode::Write { place, .. } | MemoryNode::Merge { place, .. } => Some(*place),
    }
}

/// The arms of two merges, by their conditions. Those of a join exclude each other, so their order does not matter.
fn paired(ours: &[(Term, Memory)], theirs: &[(Term, Memory)]) -> Option<Vec<(Memory, Memory)>> {
    let [mut ours, mut theirs] = [ours, theirs].map(<[_]>::to_vec);
    if [&ours, &theirs].iter().all(|arms| arms.iter().all(|arm| arm.0 != Term::TRUE)) {
        ours.sort_by_key(|arm| arm.0);
        theirs.sort_by_key(|arm| arm.0);
    }
    let are_alike = ours.iter().map(|arm| arm.0).eq(theirs.iter().map(|arm| arm.0));
    are_alike.then(|| ours.iter().zip(&theirs).map(|(ours, theirs)| (ours.1, theirs.1)).collect())
}

/// Whether `part` writes some of the bytes of `whole`, and the same to them.
fn is_trimmed(t: &Terms, whole: (Extent, Data), part: (Extent, Data)) -> bool {
    let Some((skipped, ..)) = t.relative_span(whole.0, part.0).filter(|_| t.plainly_covers(whole.0, part.0))
    else {
        return false;
    };
    match whole.1 {
        Data::Splat(_) => part.1 == whole.1,
        Data::Copy(memory, start) => part.1 == Data::Copy(memory, t.offset(start, skipped as u64)),
        _ => false,
    }
}

impl<'a> Differences<'a> {
    pub fn new(memories: &'a Memories<'a>) -> Self {
        Self { memories, known: FxHashMap::default(), idle: FxHashSet::default(), relied_on_contents: false }
    }

    pub fn note_idle(&mut self, place: Place) {
        self.idle.insert(place);
    }

    /// A memory that is `source` outside `holes`, and `other` in them.
    pub fn differing_in(&mut self, place: Place, source: Memory, other: Memory, holes: Holes) -> Memory {
        let target = holes
            .iter()
            .fold(source, |memory, hole| self.memories.write(place, memory, hole.extent, Data::Same(other)));
        self.known.insert((source, target), holes);
        target
    }

    /// `source` is a memory that the source has on the path that it takes.
    pub fn between(&mut self, source: Memory, target: Memory) -> Holes {
        if source == target {
            return Holes::default();
        }
        if let Some(holes) = self.known.get(&(source, target)) {
            return holes.clone();
        }
        // Histories are as long as the input makes them.
        let holes = stacker::maybe_grow(64 << 10, 1 << 20, || self.line_up(source, target));
        self.known.insert((source, target), holes.clone());
        holes
    }

    fn line_up(&mut self, source: Memory, target: Memory) -> Holes {
        use MemoryNode::{Arbitrary, Merge, Write};
        let t = self.memories.terms;
        let (ours, theirs) = (self.memories.node(source), self.memories.node(target));
        let order = place_of(&ours).cmp(&place_of(&theirs));
        match (ours, theirs, order) {
            (Arbitrary(_), Arbitrary(_), _) => {
                Holes::default().with(t, [Hole { extent: Extent::All, place: Place::default() }])
            }
            (
                Write { place, before, extent, data },
                Write { before: other, extent: other_extent, data: other_data, .. },
                Ordering::Equal,
            ) => {
                let holes = self.between(before, other);
                match (data, other_data) {
                    (Data::Same(ours), Data::Same(theirs)) if extent == other_extent && ours != theirs => {
                        let kept = |hole: Hole| match t.plainly_covers(extent, hole.extent) {
                            true => Some(hole),
                            false => {
                                (!t.plainly_apart(extent, hole.extent)).then_some(Hole { extent, place })
                            }
                        };
                        holes.without(t, extent).with(t, self.between(ours, theirs).iter().filter_map(kept))
                    }
                    _ if extent != other_extent
                        && is_trimmed(t, (extent, data), (other_extent, other_data)) =>
                    {
                        holes.with(t, [Hole { extent, place }]).without(t, other_extent)
                    }
                    _ if (extent, data) != (other_extent, other_data) => {
                        [extent, other_extent].into_iter().fold(holes, |holes, extent| {
                            self.compared(holes, [source, target], Hole { extent, place })
                        })
                    }
                    (Data::Scattered(_), _) => holes,
                    _ => holes.without(t, extent),
                }
            }
            (Merge { arms, .. }, Merge { arms: others, .. }, Ordering::Equal)
                if paired(&arms, &others).is_some() =>
            {
                self.union(paired(&arms, &others).into_iter().flatten())
            }
            (Write { place, before, extent, .. }, _, Ordering::Greater | Ordering::Equal) => {
                match self.between(before, target) {
                    holes if self.idle.contains(&place) => holes,
                    holes => self.compared(holes, [source, target], Hole { extent, place }),
                }
            }
            (Merge { arms, .. }, _, Ordering::Greater | Ordering::Equal) => {
                self.union(arms.iter().map(|arm| (arm.1, target)))
            }
            (_, Write { place, before, extent, .. }, _) => {
                let holes = self.between(source, before);
                self.compared(holes, [source, target], Hole { extent, place })
            }
            (_, Merge { arms, .. }, _) => self.union(arms.iter().map(|arm| (source, arm.1))),
            (_, Arbitrary(_), _) => unreachable!("a history with a place is later than one with none"),
        }
    }

    /// `holes` after a write that the two sides do not make alike: `written`, less the bytes that plainly agree.
    fn compared(&mut self, holes: Holes, memories: [Memory; 2], written: Hole) -> Holes {
        let t = self.memories.terms;
        let short = written.extent.as_run(t).filter(|&(_, len)| len <= MAX_COMPARED_BYTES);
        let Some((start, len)) = short else { return holes.with(t, [written]) };
        let agrees =
            |offset| match memories.map(|memory| self.memories.read(memory, t.offset(start, offset), 1)) {
                [(ours, true), (theirs, true)] => ours == theirs && ours.undef == 0,
                _ => false,
            };
        let bytes: Vec<(u64, bool)> = (0..len).map(|offset| (offset, agrees(offset))).collect();
        self.relied_on_contents |= bytes.iter().any(|byte| byte.1);
        bytes.chunk_by(|a, b| a.1 == b.1).fold(holes, |holes, run| {
            let extent = t.bytes(t.offset(start, run[0].0), run.len() as u64);
            if run[0].1 { holes.without(t, extent) } else { holes.with(t, [Hole { extent, ..written }]) }
        })
    }

    fn union(&mut self, pairs: impl Iterator<Item = (Memory, Memory)>) -> Holes {
        let terms = self.memories.terms;
        pairs.fold(Holes::default(), |holes, (source, target)| match self.between(source, target) {
            more if holes.is_empty() => more,
            more => holes.with(terms, more.iter()),
        })
    }
}
