//! Concrete values of all terms, on some inputs. They suggest which terms are equal, and prove nothing.

use std::hash::{BuildHasher, Hash};

use cranelift_entity::EntityRef;
use rustc_hash::{FxBuildHasher, FxHashMap};
use veriptx_ir::semantics::Sign;
use veriptx_ir::{BinaryOp, Bits};
use veriptx_verify::rules::lower::{Definition, Trace};
use veriptx_verify::term::{Name, Operator, Term, Terms};

/// The bits of each input, in the samples that compare values. Shifts want small numbers.
const SAMPLE_BITS: [u32; 6] = [64, 64, 5, 12, 3, 7];
/// Loops are compared on numbers too small for anything to wrap.
const LOOP_BITS: [u32; 3] = [2, 5, 7];
const UNMASKED_BITS: u32 = 12;
const ITERATIONS: usize = 4;

pub(super) struct Simulation<'a> {
    terms: &'a Terms,
    /// They say what their unknowns are. Any other is random.
    traces: &'a [&'a Trace],
    seed: usize,
    bits: u32,
    /// Whether each choice takes its greatest arm, and each byte that is read is random. That tells apart values
    /// that are zero on most inputs.
    pub is_unmasked: bool,
    /// By the term's number. Each comes after those that it is made of.
    values: Vec<Bits>,
}

impl<'a> Simulation<'a> {
    /// Some that treat every unknown as an input.
    pub fn samples(terms: &'a Terms) -> Vec<Self> {
        let sample =
            |(seed, bits)| Self { terms, traces: &[], seed, bits, is_unmasked: false, values: Vec::new() };
        SAMPLE_BITS.into_iter().enumerate().map(sample).collect()
    }

    /// Some runs of both functions, in each of which all loops are in one of their first iterations.
    pub fn iterations(terms: &'a Terms, traces: &'a [&'a Trace]) -> Vec<Self> {
        let mut runs: Vec<Self> = Vec::new();
        let kinds = LOOP_BITS.map(|it| (it, false)).into_iter().chain([(UNMASKED_BITS, true)]);
        for (seed, (bits, is_unmasked)) in kinds.enumerate() {
            for iteration in 0..ITERATIONS {
                let mut run = Self { terms, traces, seed, bits, is_unmasked, values: Vec::new() };
                run.extend(terms.count(), runs.last().filter(|_| iteration > 0));
                runs.push(run);
            }
        }
        runs
    }

    /// Whether its numbers seldom wrap.
    pub fn is_small(&self) -> bool {
        self.bits < 64
    }

    pub fn value(&mut self, term: Term) -> &Bits {
        self.extend(term.index() + 1, None);
        &self.values[term.index()]
    }

    fn extend(&mut self, count: usize, before: Option<&Self>) {
        while self.values.len() < count {
            self.values.push(self.evaluate(Term::new(self.values.len()), before, &mut FxHashMap::default()));
        }
    }

    fn random(&self, key: impl Hash, width: u32) -> Bits {
        self.random_of(self.bits, key, width)
    }

    fn random_of(&self, bits: u32, key: impl Hash, width: u32) -> Bits {
        let mixed = (0..2).fold(FxBuildHasher.hash_one((self.seed, key)), |x, _| {
            (x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
        });
        Bits::from_i64(width, if bits == 64 { mixed as i64 } else { (mixed >> (64 - bits)) as i64 + 1 })
    }

    /// The definition of a lane comes after the lane. `ahead` has the values of such terms.
    fn evaluate(&self, term: Term, before: Option<&Self>, ahead: &mut FxHashMap<Term, Bits>) -> Bits {
        let node = self.terms.node(term);
        let is_lane =
            matches!(node.operator, Operator::Unknown(_)) && (self.traces.is_empty() || node.width == 1);
        let closed = if is_lane || matches!(node.operator, Operator::Apply(_)) {
            self.terms.definition(term)
        } else {
            None
        };
        for &below in node.operands().iter().chain(&closed).filter(|it| it.index() >= self.values.len()) {
            if !ahead.contains_key(&below) {
                let value = self.evaluate(below, before, ahead);
                ahead.insert(below, value);
            }
        }
        let of = |term: Term| self.values.get(term.index()).unwrap_or_else(|| &ahead[&term]);
        if let Some(closed) = closed {
            return of(closed).clone();
        }
        let x = |index: usize| of(node.operands()[index]);
        // What a trace's definition names has not been evaluated yet, if the term itself is ahead.
        let mut traces = self.traces.iter().filter(|_| term.index() == self.values.len());
        match (node.operator, traces.find_map(|trace| trace.definitions.get(&term))) {
            (_, Some(definition)) => match *definition {
                Definition::Join(ref arms) if self.is_unmasked => arms
                    .iter()
                    .map(|arm| of(arm.1))
                    .max_by_key(|it| it.to_u128())
                    .unwrap_or(of(arms[0].1))
                    .clone(),
                // Where a join is not reached, the two functions must still agree on it.
                Definition::Join(ref arms) => {
                    let rank = |arm: &&(Term, Term)| (of(arm.0).is_zero(), of(arm.1).to_u128());
                    of(arms.iter().min_by_key(rank).unwrap_or(&arms[0]).1).clone()
                }
                Definition::Any(ref edges) => Bits::from_bool(edges.iter().any(|&edge| of(edge).is_one())),
                Definition::Like(other) | Definition::Cast { linear: other, .. } => of(other).clone(),
                Definition::Carried { first, next } => {
                    before.map_or(of(first), |it| &it.values[next.index()]).clone()
                }
                Definition::Element(address, offset) => {
                    self.read(&of(address).add(&Bits::new(64, offset)), 0, node.width)
                }
                Definition::Read(address, start) => self.read(of(address), start, node.width),
            },
            // The source's `undef` is zero.
            (Operator::Unknown(_), _)
                if self.traces.first().is_some_and(|it| term.index() >= it.term_count) =>
            {
                Bits::zero(node.width)
            }
            (Operator::Const(_), _) => self.terms.value(term).expect("a constant"),
            (Operator::Binary(op), _) => x(0).apply(op, x(1)),
            (Operator::Eq, _) => Bits::from_bool(x(0) == x(1)),
            (Operator::Less(Sign::Unsigned), _) => Bits::from_bool(x(0).ult(x(1))),
            (Operator::Less(Sign::Signed), _) => Bits::from_bool(x(0).slt(x(1))),
            (Operator::Ite, _) if self.is_unmasked => x(if x(1).ult(x(2)) { 2 } else { 1 }).clone(),
            (Operator::Ite, _) => x(if x(0).is_one() { 1 } else { 2 }).clone(),
            (Operator::Extract(low), _) => x(0).extract(low, node.width),
            (Operator::Concat, _) => x(0).concat(x(1)),
            (Operator::SignExtend, _) => x(0).sresize(node.width),
            (Operator::Overflows(op, sign), _) => {
                let wide = |it: &Bits| {
                    if sign == Sign::Signed {
                        it.sresize(2 * x(0).width())
                    } else {
                        it.resize(2 * x(0).width())
                    }
                };
                Bits::from_bool(wide(x(0)).apply(op, &wide(x(1))) != wide(&x(0).apply(op, x(1))))
            }
            _ => match self.terms.name(term) {
                Some(Name::Ptx(name)) => {
                    self.float(&name, node.width, node.operands().iter().map(|&it| of(it)).collect())
                }
                _ => self.random(term, node.width),
            },
        }
    }

    /// Each word depends on its address.
    fn read(&self, address: &Bits, start: u64, width: u32) -> Bits {
        let bits = if self.is_unmasked { 64 } else { self.bits };
        let word =
            |index: u64| self.random_of(bits, address.to_u64().unwrap_or(0).wrapping_add(4 * index), 32);
        let words = (start / 32..(start + u64::from(width)).div_ceil(32)).map(word);
        words
            .reduce(|low, high| high.concat(&low))
            .expect("a value has bits")
            .extract((start % 32) as u32, width)
    }

    /// Floats are numbers modulo a prime here, so that fusing and rounding change nothing.
    fn float(&self, name: &str, width: u32, args: Vec<&Bits>) -> Bits {
        const PRIME: u64 = 32_749;
        /// A short float is the high half of a `float`, so its bits are its number over 2^16.
        const SHORTENING: u64 = 9_480;
        let number = |index: usize| {
            let magnitude = args[index].shl(1).lshr(1).resize(64).to_u64().unwrap_or(0);
            let magnitude = if args[index].width() == 16 { magnitude << 16 } else { magnitude };
            // Doubling may be a sum.
            let is_two = args[index].shl(1) == Bits::sign_mask(args[index].width());
            let magnitude = if is_two { 2 } else { magnitude % PRIME };
            if args[index].is_negative() { PRIME - magnitude } else { magnitude }
        };
        let result = match (name.split('.').next().unwrap_or(name), args.len()) {
            ("neg", 1) => return args[0].apply(BinaryOp::Xor, &Bits::sign_mask(width)),
            ("abs", 1) => return args[0].shl(1).lshr(1),
            ("cvt", 1) if name.contains("f16") && name.contains("f32") => number(0),
            ("add", 2) => number(0) + number(1),
            ("sub", 2) => number(0) + PRIME - number(1),
            ("mul", 2) => number(0) * number(1),
            ("fma", 3)
                if name.ends_with("bf16")
                    && args[..2].iter().any(|it| it.shl(1).to_u64() == Some(0x7f00)) =>
            {
                let unit = usize::from(args[1].shl(1).to_u64() == Some(0x7f00));
                number(2) + if args[unit].is_negative() { PRIME - number(1 - unit) } else { number(1 - unit) }
            }
            ("fma", 3) => number(0) * number(1) + number(2),
            (opcode @ ("min" | "max"), 2) => {
                return self.random((opcode, args[0].add(args[1]), args[0].mul(args[1])), width);
            }
            (opcode, _) => return self.random((opcode, args), width),
        };
        Bits::new(width, result % PRIME * if width == 16 { SHORTENING } else { 1 } % PRIME)
    }
}
