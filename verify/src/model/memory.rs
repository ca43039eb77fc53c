//! Memories, as histories of writes.
//!
//! No array and no quantifier reaches the solver. A read is one opaque term until a query needs more, and is
//! then unfolded a write at a time. Each byte has its own poison, and the first byte of a stored pointer
//! carries the provenance.

use std::cell::RefCell;
use std::rc::Rc;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{AddrSpace, BinaryOp, OrderedSet};

use super::{Lane, PROVENANCE_WIDTH, Pointer};
use crate::term::{Age, Memory, Name, Operator, Term, Terms};

/// How many writes a read looks through when it is made: for a pass, and where no hint says what became of it.
const FORWARDING_STEPS: [usize; 2] = [128, 2048];

/// The longest copy whose source is looked for.
const MAX_TRACED_BYTES: u64 = 256;

/// A position in the walk of the source. The target borrows its partners' positions, which shows how two
/// histories line up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(pub u32);

/// A set of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Extent {
    Bytes {
        start: Pointer,
        len: Term,
    },
    /// All with this provenance.
    Object(Term),
    Space(AddrSpace),
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Data {
    /// A little-endian value, as long as the extent.
    Value(Lane),
    /// One byte, repeated.
    Splat(Lane),
    /// The bytes of another memory, from a pointer on.
    Copy(Memory, Pointer),
    /// The same bytes of another memory.
    Same(Memory),
    /// Some of the same bytes of another memory: those that other threads wrote.
    Scattered(Memory),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MemoryNode {
    /// Contents that a term names, and that are otherwise arbitrary.
    Arbitrary(Term),
    Write {
        place: Place,
        before: Memory,
        extent: Extent,
        data: Data,
    },
    /// The first arm whose condition holds, or else the last.
    Merge {
        place: Place,
        arms: Rc<[(Term, Memory)]>,
    },
}

/// Where some bytes come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Found {
    /// They are plainly one value that was written.
    Value(Lane),
    /// They are those of an earlier memory.
    At(Memory, Pointer),
}

pub(crate) struct Memories<'t> {
    /// So two reads with nothing between them that matters are one term, however far each could look.
    found: RefCell<FxHashMap<(Memory, Pointer, u32), Found>>,
    pub terms: &'t Terms,
    steps: usize,
    nodes: RefCell<OrderedSet<MemoryNode>>,
    ages: RefCell<Vec<Age>>,
}

impl Extent {
    /// Its start and its length, if that is a constant.
    pub fn as_run(self, terms: &Terms) -> Option<(Pointer, u64)> {
        let Self::Bytes { start, len } = self else { return None };
        Some((start, terms.value(len)?.to_u64()?))
    }

    pub fn provenance(self) -> Option<Term> {
        match self {
            Self::Bytes { start, .. } => Some(start.provenance),
            Self::Object(provenance) => Some(provenance),
            Self::Space(_) | Self::All => None,
        }
    }
}

impl Terms {
    pub(crate) fn bytes(&self, start: Pointer, len: u64) -> Extent {
        Extent::Bytes { start, len: self.int(64, len) }
    }

    pub(crate) fn holds(&self, extent: Extent, byte: Pointer) -> Term {
        match extent {
            Extent::Bytes { start, len } => {
                let within = self.less(Sign::Unsigned, self.sub(byte.address, start.address), len);
                self.and(self.eq(byte.provenance, start.provenance), within)
            }
            Extent::Object(provenance) => self.eq(byte.provenance, provenance),
            Extent::Space(space) => self.is_in_space(byte.provenance, space),
            Extent::All => Term::TRUE,
        }
    }

    /// A byte that may be any of `extent`'s, and the condition that it is one.
    pub(crate) fn any_byte(&self, extent: Extent) -> (Pointer, Term) {
        let provenance = extent.provenance().unwrap_or_else(|| self.unknown(PROVENANCE_WIDTH));
        let address = match extent {
            Extent::Bytes { start, .. } => self.add(start.address, self.unknown(64)),
            _ => self.unknown(64),
        };
        let byte = Pointer { provenance, address };
        (byte, self.holds(extent, byte))
    }

    pub(crate) fn extent_age(&self, extent: Extent) -> Age {
        match extent {
            Extent::Bytes { start, len } => {
                self.age(start.provenance).max(self.age(start.address)).max(self.age(len))
            }
            Extent::Object(provenance) => self.age(provenance),
            Extent::Space(_) | Extent::All => Age::default(),
        }
    }

    /// For byte ranges at a constant distance: where `other` starts and ends, counted from the start of
    /// `extent`, and the length of `extent`. The numbers are small enough that nothing wraps.
    pub(crate) fn relative_span(&self, extent: Extent, other: Extent) -> Option<(i64, i64, i64)> {
        let (Extent::Bytes { start, len }, Extent::Bytes { start: other_start, len: other_len }) =
            (extent, other)
        else {
            return None;
        };
        let small = |value: i64| (value.unsigned_abs() < 1 << 60).then_some(value);
        let length = |len| small(self.value(len)?.to_i64().filter(|&len| len >= 0)?);
        let from = small(self.distance(start.address, other_start.address)?.to_i64()?)?;
        Some((from, from + length(other_len)?, length(len)?))
    }

    /// Whether it is plain, with no solver, that `outer` holds all of `inner`.
    pub(crate) fn plainly_covers(&self, outer: Extent, inner: Extent) -> bool {
        let same_object = || outer.provenance() == inner.provenance();
        match outer {
            _ if outer == inner => true,
            Extent::All => true,
            Extent::Space(space) => {
                inner.provenance().is_some_and(|object| self.is_in_space(object, space) == Term::TRUE)
            }
            Extent::Object(_) => same_object(),
            Extent::Bytes { .. } => {
                same_object()
                    && self.relative_span(outer, inner).is_some_and(|(from, to, len)| from >= 0 && to <= len)
            }
        }
    }

    /// Whether it is plain, with no solver, that no byte is in both.
    pub(crate) fn plainly_apart(&self, a: Extent, b: Extent) -> bool {
        let other_object = match (a, b, a.provenance(), b.provenance()) {
            (_, _, Some(a), Some(b)) => self.eq(a, b) == Term::FALSE,
            (Extent::Space(space), _, _, Some(object)) | (_, Extent::Space(space), Some(object), _) => {
                self.is_in_space(object, space) == Term::FALSE
            }
            _ => false,
        };
        other_object || self.relative_span(a, b).is_some_and(|(from, to, len)| to <= 0 || from >= len)
    }
}

impl<'t> Memories<'t> {
    pub fn new(terms: &'t Terms, looks_far: bool) -> Self {
        Self {
            terms,
            steps: FORWARDING_STEPS[usize::from(looks_far)],
            found: RefCell::default(),
            nodes: RefCell::default(),
            ages: RefCell::default(),
        }
    }

    pub fn node(&self, memory: Memory) -> MemoryNode {
        self.nodes.borrow()[memory.index()].clone()
    }

    fn intern(&self, node: MemoryNode) -> Memory {
        let (index, is_new) = self.nodes.borrow_mut().insert_full(node);
        if is_new {
            // It can mention no unknown that is newer than this.
            self.ages.borrow_mut().push(self.terms.now());
        }
        Memory::new(index)
    }

    pub fn arbitrary(&self, name: Term) -> Memory {
        self.intern(MemoryNode::Arbitrary(name))
    }

    pub fn write(&self, place: Place, before: Memory, extent: Extent, data: Data) -> Memory {
        match (extent, data) {
            (Extent::All, Data::Same(other)) => other,
            _ => self.intern(MemoryNode::Write { place, before, extent, data }),
        }
    }

    pub fn merge(&self, place: Place, arms: impl Iterator<Item = (Term, Memory)>) -> Memory {
        let arms: Rc<[_]> = arms.collect();
        if arms.iter().all(|arm| arm.1 == arms[0].1) {
            arms[0].1
        } else {
            self.intern(MemoryNode::Merge { place, arms })
        }
    }

    /// `len` bytes as one lane, and whether they are plainly one value that was written.
    pub fn read(&self, memory: Memory, pointer: Pointer, len: u32) -> (Lane, bool) {
        match self.find(memory, pointer, len) {
            Found::Value(lane) => (lane, true),
            Found::At(memory, pointer) => (self.opaque(memory, pointer, len), false),
        }
    }

    /// What a copy of some bytes writes. It names the earliest memory that has those bytes, so a copy of a copy is the
    /// same as a copy of the original.
    pub fn copy_of(&self, memory: Memory, start: Pointer, len: Term) -> Data {
        let short = self
            .terms
            .value(len)
            .and_then(|len| len.to_u64())
            .filter(|len| (1..=MAX_TRACED_BYTES).contains(len));
        match short.map(|len| self.find(memory, start, len as u32)) {
            Some(Found::At(memory, start)) => Data::Copy(memory, start),
            _ => Data::Copy(memory, start),
        }
    }

    /// Looks back past the writes that plainly miss the bytes, and the merges whose arms agree on them.
    pub fn find(&self, memory: Memory, pointer: Pointer, len: u32) -> Found {
        self.find_within(memory, pointer, len, &mut { self.steps })
    }

    fn find_within(&self, memory: Memory, pointer: Pointer, len: u32, steps: &mut usize) -> Found {
        let found = stacker::maybe_grow(64 << 10, 1 << 20, || self.look_back(memory, pointer, len, steps));
        self.found.borrow_mut().insert((memory, pointer, len), found);
        found
    }

    fn look_back(&self, mut memory: Memory, pointer: Pointer, len: u32, steps: &mut usize) -> Found {
        let (t, wanted) = (self.terms, self.terms.bytes(pointer, len.into()));
        loop {
            if let Some(&known) = self.found.borrow().get(&(memory, pointer, len)) {
                return known;
            }
            let here = Found::At(memory, pointer);
            let Some(left) = steps.checked_sub(1) else { return here };
            *steps = left;
            let (extent, data) = match self.node(memory) {
                MemoryNode::Write { before, extent, .. } if t.plainly_apart(extent, wanted) => {
                    memory = before;
                    continue;
                }
                MemoryNode::Write { extent, data, .. } if t.plainly_covers(extent, wanted) => (extent, data),
                MemoryNode::Merge { arms, .. } => {
                    let mut found = arms.iter().map(|arm| self.find_within(arm.1, pointer, len, steps));
                    return found.next().filter(|&first| found.all(|other| other == first)).unwrap_or(here);
                }
                _ => return here,
            };
            return match (data, t.relative_span(extent, wanted)) {
                (Data::Value(value), Some((from, ..))) => {
                    let bits = t.extract(value.bits, 8 * from as u32, 8 * len);
                    let provenance = if from == 0 { value.provenance } else { t.plain(bits).provenance };
                    Found::Value(Lane { bits, provenance, ..value })
                }
                (Data::Splat(byte), _) if byte.undef == 0 => Found::Value(Lane {
                    bits: (1..len).fold(byte.bits, |low, _| t.concat(byte.bits, low)),
                    ..byte
                }),
                (Data::Copy(other, start), Some((from, ..))) => {
                    self.find_within(other, t.offset(start, from as u64), len, steps)
                }
                (Data::Same(other), _) => self.find_within(other, pointer, len, steps),
                _ => here,
            };
        }
    }

    /// `len` bytes, with no write looked through yet.
    pub fn opaque(&self, memory: Memory, pointer: Pointer, len: u32) -> Lane {
        let (t, operator) = (self.terms, Operator::Read(memory, self.ages.borrow()[memory.index()]));
        t.unpack(t.make(operator, Terms::packed_width(8 * len), &[pointer.provenance, pointer.address]))
    }

    /// A term that stands for the bytes of `extent`. Two are equal only if they are one term.
    pub fn snapshot(&self, mut memory: Memory, extent: Extent) -> Term {
        let t = self.terms;
        for _ in 0..self.steps {
            match self.node(memory) {
                MemoryNode::Write { before, extent: written, .. } if t.plainly_apart(written, extent) => {
                    memory = before
                }
                _ => break,
            }
        }
        let nowhere = Pointer { provenance: t.int(PROVENANCE_WIDTH, 0), address: t.int(64, 0) };
        t.opaque(t.pack(self.byte(memory, nowhere)))
    }

    pub fn byte(&self, memory: Memory, pointer: Pointer) -> Lane {
        self.opaque(memory, pointer, 1)
    }

    /// One step of what a read of `len` bytes means, packed.
    pub fn unfold_read(&self, memory: Memory, pointer: Pointer, len: u32) -> Term {
        let t = self.terms;
        if len > 1 {
            let bytes = (0..len).map(|i| self.byte(memory, t.offset(pointer, i.into())));
            let join = |low: Lane, high: Lane| Lane {
                bits: t.concat(high.bits, low.bits),
                poison: t.or(low.poison, high.poison),
                ..low
            };
            return t.pack(bytes.reduce(join).expect("there are several bytes"));
        }
        let byte_in = |memory| t.pack(self.byte(memory, pointer));
        let at = |what, name: Term, width| {
            t.apply(Name::Model(what), width, &[name, pointer.provenance, pointer.address])
        };
        match self.node(memory) {
            MemoryNode::Arbitrary(name) => at("contents", name, Terms::packed_width(8)),
            MemoryNode::Merge { arms, .. } => {
                t.cases(arms.iter().map(|&(condition, arm)| (condition, byte_in(arm))))
            }
            MemoryNode::Write { place, before, extent, data } => {
                let mut hit = t.holds(extent, pointer);
                let offset = || match extent {
                    Extent::Bytes { start, .. } => t.sub(pointer.address, start.address),
                    _ => pointer.address,
                };
                let written = match data {
                    // Storing a loaded value whole copies it.
                    Data::Value(value) if t.revealed(value.bits) != value.bits => {
                        t.pack(self.byte_of(Lane { bits: t.revealed(value.bits), ..value }, offset()))
                    }
                    Data::Value(value) => t.pack(self.byte_of(self.stored_at(place, value), offset())),
                    Data::Splat(byte) => t.pack(self.stored_at(place, byte)),
                    Data::Copy(other, start) => {
                        t.pack(self.byte(other, Pointer { address: t.add(start.address, offset()), ..start }))
                    }
                    Data::Same(other) => byte_in(other),
                    Data::Scattered(other) => {
                        hit = t.and(hit, at("written", t.int(32, other.as_u32().into()), 1));
                        byte_in(other)
                    }
                };
                t.ite(hit, written, byte_in(before))
            }
        }
    }

    /// Each write uses an `undef` anew, so the bytes of two must not be seen to go together.
    fn stored_at(&self, place: Place, value: Lane) -> Lane {
        let t = self.terms;
        let sample = || t.apply(Name::Numbered("stored at", place.0), t.width(value.bits), &[value.bits]);
        if value.undef == 0 { value } else { Lane { bits: sample(), ..value } }
    }

    /// The byte at `offset` of a stored value.
    fn byte_of(&self, value: Lane, offset: Term) -> Lane {
        let (t, bits) = (self.terms, value.bits);
        let shift = t.binary(BinaryOp::Mul, t.resize(Sign::Unsigned, offset, t.width(bits)), t.like(bits, 8));
        let byte = t.plain(t.extract(t.binary(BinaryOp::LShr, bits, shift), 0, 8));
        Lane {
            poison: value.poison,
            provenance: t.ite(t.is_zero(offset), value.provenance, byte.provenance),
            ..byte
        }
    }
}
