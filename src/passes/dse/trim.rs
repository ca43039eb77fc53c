//! Cuts the dead head and tail off a `memset`, a copy or a vector store.
//!
//! A GPU moves up to 16 aligned bytes at once, so a cut at the last dead byte can turn a few wide accesses into
//! many narrow ones. The cut is the one that leaves the fewest accesses, and among those the fewest bytes.

use std::ops::Range;

use veriptx_ir::{Access, Attribute, Attributes, Call, Inst, Op, Type, Value};

use super::fate::Fate;
use super::{Memory, bytes};
use crate::analysis::alias::{Alignment, Alignments};
use crate::passes::builder::Builder;

pub(super) const WIDEST_ACCESS: u64 = 16;

pub(super) struct Trim {
    /// The bytes that are still written.
    pub kept: Range<u64>,
    /// Where they start: in the destination, and then in the source of a copy.
    aligns: Vec<u64>,
}

/// How many accesses it takes to move `len` bytes.
fn accesses(len: u64, align: u64) -> u64 {
    let step = align.min(WIDEST_ACCESS);
    len / step + u64::from((len % step).count_ones())
}

impl Memory<'_> {
    pub(super) fn trim(&self, write: Inst, fate: &Fate, alignments: &Alignments<'_>) -> Option<Trim> {
        let (size, footprint) = (u64::from(fate.needed.width()), self.aliasing.footprint(write));
        let needed = &fate.needed | &fate.reread;
        let live = u64::from(needed.trailing_zeros())..u64::from(needed.active_bits());
        if live.is_empty() || live == (0..size) || !self.can_be_resized(write) {
            return None;
        }
        let grain = match self.function[write].op {
            Op::Store { value, .. } => {
                let ty = self.function.type_of(value);
                bytes::lane_size(ty)
                    .filter(|it| it.is_power_of_two() && *it < size && !self.undefs.may_be(value))?
            }
            Op::Call(ref call)
                if footprint.read_locations().is_empty() && self.undefs.may_be(call.args[1]) =>
            {
                return None;
            }
            _ => 1,
        };
        let ends = footprint.written.iter().chain(footprint.read_locations());
        let starts: Vec<Alignment> = ends.map(|location| alignments.of(location, write)).collect();
        let aligns = |from: u64| starts.iter().map(move |start| start.plus(from as i64).bytes());
        let cost = |kept: &Range<u64>| {
            let len = kept.end - kept.start;
            (accesses(len, aligns(kept.start).min().unwrap_or(1)), len)
        };
        let slacks = || (0..WIDEST_ACCESS.max(grain)).step_by(grain as usize);
        let (first, last) = (live.start / grain * grain, live.end.next_multiple_of(grain));
        let cuts = slacks()
            .flat_map(|head| slacks().map(move |tail| first.saturating_sub(head)..size.min(last + tail)));
        let kept = cuts.min_by_key(cost).filter(|kept| cost(kept) < cost(&(0..size)))?;
        Some(Trim { aligns: aligns(kept.start).collect(), kept })
    }
}

impl Trim {
    pub fn build(&self, builder: &mut Builder<'_>) {
        let trimmed = match builder.function[builder.before].op.clone() {
            Op::Store { value, pointer, .. } => Op::Store {
                value: self.kept_lanes(builder, value),
                pointer: builder.offset(pointer, self.kept.start as i64),
                access: Access::plain(self.aligns[0]),
            },
            Op::Call(call) => Op::Call(Box::new(self.trimmed_call(builder, *call))),
            _ => return,
        };
        builder.redefine(trimmed);
    }

    fn trimmed_call(&self, builder: &mut Builder<'_>, mut call: Call) -> Call {
        call.attributes.params.resize(call.args.len(), Attributes::default());
        for (position, &align) in self.aligns.iter().enumerate() {
            call.args[position] = builder.offset(call.args[position], self.kept.start as i64);
            // The others, such as `dereferenceable`, were about the old pointer.
            call.attributes.params[position] = Attributes::NONE.with(Attribute::Int("align".into(), align));
        }
        let width = builder.function.type_of(call.args[2]).int_width().unwrap_or(64);
        call.args[2] = builder.int(width, self.kept.end - self.kept.start);
        call.tail = None;
        call
    }

    fn kept_lanes(&self, builder: &mut Builder<'_>, vector: Value) -> Value {
        let whole = builder.function.type_of(vector).clone();
        let size = bytes::lane_size(&whole).unwrap_or(1);
        let lanes = (self.kept.start / size) as u32..(self.kept.end / size) as u32;
        let ty = match lanes.len() {
            1 => whole.scalar().clone(),
            count => Type::vector(count as u64, whole.scalar().clone()),
        };
        if let Some(all) = builder.function.as_constant(vector).and_then(bytes::of_constant) {
            let kept = &all[self.kept.start as usize..self.kept.end as usize];
            return builder.function.constant(bytes::to_constant(&ty, kept));
        }
        let op = match lanes.len() {
            1 => Op::ExtractElement { vector, index: builder.int(32, lanes.start.into()) },
            _ => Op::Shuffle { lhs: vector, rhs: builder.poison(whole), mask: lanes.map(Some).collect() },
        };
        builder.insert(op, ty).into()
    }
}
