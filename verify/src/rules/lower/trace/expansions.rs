//! The trusted table of the source's operations that are loops: a long copy or fill.

use veriptx_ir::analysis::{Cfg, Cycles, Visit};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{Call, Function, Inst};
use veriptx_syntax::ptx;

use super::accesses::Manner;
use super::{Action, Carried, Definition, Place, Tracer, unmodelled};
use crate::rules::lower::data::{Data, Lane};
use crate::symbolic::Point;
use crate::term::Term;
use crate::verdict::Outcome;

/// The widest access, and how many of those a copy may take with no loop.
const WIDEST: u64 = 16;
const MAX_UNROLLED: u64 = 32;
/// A longer `memmove` is not written out by any back end.
const MAX_MOVED: u64 = 1 << 16;

/// What shows which form the target has chosen.
#[derive(Clone, Copy)]
pub(in crate::rules::lower) struct Signs {
    loops: bool,
    /// From a float to an integer of 16 bits.
    pub short_conversions: bool,
}

impl Signs {
    pub fn of(target: &Function) -> Self {
        let loops = Cycles::new(&Cfg::new(target)).walk().iter().any(|it| matches!(it, Visit::Enter(_)));
        let mnemonic = |inst: Inst| ptx::primitive(target[inst].op.as_call()?.callee.name()?);
        let is_short = |it: &str| it.starts_with("cvt.rzi") && (it.contains(".s16.") || it.contains(".u16."));
        Self { loops, short_conversions: target.insts().filter_map(mnemonic).any(is_short) }
    }
}

/// A copy from a place, or a fill with a byte.
#[derive(Clone, Copy)]
struct Transfer {
    to: Place,
    from: Filling,
    manner: Manner,
}

#[derive(Clone, Copy)]
enum Filling {
    Copy(Place),
    Byte(Lane),
}

impl Tracer<'_> {
    /// Forks on `condition`, goes on where it holds, and gives the other side.
    fn fork(&mut self, condition: Lane) -> Point {
        let (t, at) = (self.t, self.at);
        self.act(Action::Branch { condition, taken: condition.bits });
        self.at.reach = t.and(at.reach, condition.bits);
        Point { reach: t.and(at.reach, t.not(condition.bits)), ..at }
    }

    /// A loop with one variable. `body` gives its next value, and whether to go round again.
    fn looped(&mut self, first: Lane, body: impl FnOnce(&mut Self, Term) -> Outcome<[Term; 2]>) -> Outcome {
        let age = self.count_iterations();
        let (index, now) = (self.trace.loops.len(), self.t.unknown(self.t.width(first.bits)));
        self.trace.loops.push(Vec::new());
        self.act(Action::Enter(index));
        self.open_loop(index, age);
        let [next, again] = body(self, now)?;
        let exit = self.fork(Lane::of(again));
        let open = self.open_loops.pop().expect("it was opened above");
        self.trace.values.extend([now, next]);
        self.trace.loops[index].push(Carried {
            now,
            poison: Term::FALSE,
            step: None,
            first,
            next: Lane::of(next),
            space: None,
        });
        self.trace.definitions.insert(now, Definition::Carried { first: first.bits, next });
        self.solve_recurrences(&open);
        self.act(Action::Repeat(index));
        self.at = exit;
        Ok(())
    }

    /// `memset`, `memcpy` or `memmove`.
    pub(super) fn bulk(&mut self, inst: Inst, kind: Kind, call: &Call) -> Outcome {
        let (t, &[to, from, size, volatile]) = (self.t, &call.args[..]) else {
            return unmodelled("this copy");
        };
        let manner = match kind {
            _ if self.scalar(volatile)?.bits != Term::FALSE => Manner::Volatile,
            Kind::Memcpy => Manner::Copy,
            _ => Manner::Plain,
        };
        let mut place = |index, pointer| -> Outcome<Place> {
            let stated = call.attributes.param(index).int("align").unwrap_or(1);
            self.place(pointer, self.alignment(inst, pointer, stated))
        };
        let to = place(0, to)?;
        let from = if kind == Kind::Memset {
            Filling::Byte(self.scalar(from)?)
        } else {
            Filling::Copy(place(1, from)?)
        };
        let step = if let Filling::Copy(from) = from { from.align.min(to.align) } else { to.align };
        // A volatile copy says nothing of the width of its accesses, so the worse side may decide it for both.
        let (to, from) = match (manner, from) {
            (Manner::Volatile, Filling::Copy(from)) => {
                (Place { align: step, ..to }, Filling::Copy(Place { align: step, ..from }))
            }
            _ => (to, from),
        };
        // Pieces of any size make the same copy.
        let stated = self.world.certificate.steps.get(&inst).copied().filter(|it| it.is_power_of_two());
        let (transfer, step) = (Transfer { to, from, manner }, stated.unwrap_or(step).min(WIDEST));
        let size = self.scalar(size)?;
        let (known, size) = (
            t.value(size.bits).and_then(|it| it.to_u64()),
            size.map(t.resize(Sign::Unsigned, size.bits, 64)),
        );
        match known {
            Some(size)
                if size <= MAX_MOVED
                    && (size / step <= MAX_UNROLLED
                        || kind == Kind::Memmove
                        || !self.world.target_has.loops) =>
            {
                self.move_bytes(transfer, t.int(64, 0), WIDEST, size);
                return Ok(());
            }
            _ if kind == Kind::Memmove => return unmodelled("a `memmove` that needs a loop"),
            _ => {}
        }
        let tail = if step == 1 { size } else { size.map(t.and(size.bits, t.int(64, step.wrapping_neg()))) };
        self.move_range(transfer, Lane::of(t.int(64, 0)), tail, step)?;
        match known {
            Some(size) => self.move_bytes(transfer, tail.bits, step, size % step),
            None => self.move_range(transfer, tail, size, 1)?,
        }
        Ok(())
    }

    /// The bytes between two offsets, which are multiples of `step`.
    fn move_range(&mut self, transfer: Transfer, start: Lane, end: Lane, step: u64) -> Outcome {
        let t = self.t;
        let skip = match t.ne(start.bits, end.bits) {
            Term::FALSE => return Ok(()),
            Term::TRUE => None,
            has_bytes => Some(self.fork(end.map(has_bytes))),
        };
        self.looped(start, |this, offset| {
            this.move_bytes(transfer, offset, step, step);
            let next = t.add(offset, t.int(64, step));
            Ok([next, t.ne(next, end.bits)])
        })?;
        self.join([self.at].into_iter().chain(skip));
        Ok(())
    }

    /// `offset` is a multiple of `align`.
    fn move_bytes(&mut self, Transfer { to, from, manner }: Transfer, offset: Term, align: u64, size: u64) {
        let t = self.t;
        let moved = |place: Place| Place {
            address: Lane { bits: t.add(place.address.bits, offset), ..place.address },
            align: place.align.min(align),
            ..place
        };
        let data = match from {
            // A copy has no elements but bytes, which matters only if it is volatile.
            Filling::Copy(from) if manner == Manner::Volatile => self.read(moved(from), size, 8, manner),
            Filling::Copy(from) => self.read(moved(from), size, 32, manner),
            Filling::Byte(byte) => {
                let word = Lane { bits: (1..4).fold(byte.bits, |low, _| t.concat(byte.bits, low)), ..byte };
                Data::new(8 * size, (0..8 * size).step_by(32).map(|start| (start, word))).part(t, 0, 8 * size)
            }
        };
        self.write(moved(to), data, manner);
    }
}
