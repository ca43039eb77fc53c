//! Atomic operations and fences.
//!
//! PTX has every ordering but `seq_cst`, which is `fence.sc` before the access. An operation that `atom` lacks
//! is a compare-and-swap loop, and one on a byte works on the aligned word round it.

use veriptx_ir::{AtomicOp, Atomicity, BinaryOp, Flags, FloatOp, IntPredicate, Ordering, Scope};

use super::{Address, Float, Lanes, Shape};
use crate::ptx::code::{Class, Code, List, Operand, Sign};
use crate::ptx::error::{Result, unsupported};

/// An atomic access to a value of 8 to 128 bits, at an address that is aligned to its size.
pub struct Atomic {
    address: Address,
    shape: Shape,
    atomicity: Atomicity,
}

impl Code {
    fn scope(&self, scope: Scope) -> &'static str {
        match scope {
            Scope::Thread | Scope::Block => "cta",
            Scope::Cluster if self.arch.has(90) => "cluster",
            Scope::Cluster | Scope::Device => "gpu",
            Scope::System => "sys",
        }
    }

    pub fn fence(&mut self, Atomicity { ordering, scope }: Atomicity) {
        let strength = if ordering == Ordering::SeqCst { "sc" } else { "acq_rel" };
        self.effect(format!("fence.{strength}.{};", self.scope(scope)), &[], &[]);
    }
}

impl Atomic {
    pub fn new(address: Address, shape: Shape, align: u64, atomicity: Atomicity) -> Result<Self> {
        let bits = shape.bits();
        if !matches!(bits, 8 | 16 | 32 | 64 | 128) || align.max(address.align()) < u64::from(bits / 8) {
            return unsupported(format!("an atomic access to {bits} bits with `align {align}`"));
        }
        Ok(Self { address, shape, atomicity })
    }

    fn bits(&self) -> u32 {
        self.shape.bits()
    }

    /// The register that holds all the bits.
    fn class(&self) -> Class {
        if self.bits() == 8 { Class::B32 } else { Class::fitting(self.bits()) }
    }

    fn join(&self, code: &mut Code, lanes: &[Operand]) -> Operand {
        code.join(self.shape, lanes, self.class())
    }

    /// Writes the fence that `seq_cst` needs, and gives the ordering of the instruction after it.
    fn begin(&self, code: &mut Code, after_fence: &'static str) -> &'static str {
        match self.atomicity.ordering {
            Ordering::Unordered | Ordering::Relaxed => "relaxed",
            Ordering::SeqCst => {
                code.fence(self.atomicity);
                after_fence
            }
            ordering => ordering.keyword(),
        }
    }

    /// `ld` or `atom`: an instruction with a result, an address and `args`.
    fn access(
        &self,
        code: &mut Code,
        opcode: &str,
        ordering: &str,
        suffix: &str,
        args: &[Operand],
    ) -> Operand {
        let (result, scope) = (code.register(self.class()), code.scope(self.atomicity.scope));
        let place = code.memory_operand(&self.address);
        let comma = if args.is_empty() { "" } else { ", " };
        let space = self.address.space;
        let text =
            format!("{opcode}.{ordering}.{scope}{space}.{suffix} {result}, {place}{comma}{};", List(args));
        code.effect(text, &[result], &[args, place.register.as_slice()].concat());
        result
    }

    fn load_bits(&self, code: &mut Code, ordering: &str) -> Operand {
        self.access(code, "ld", ordering, &format!("b{}", self.bits()), &[])
    }

    fn swap_if(&self, code: &mut Code, ordering: &str, expected: Operand, new: Operand) -> Operand {
        self.access(code, "atom", ordering, &format!("cas.b{}", self.bits()), &[expected, new])
    }

    pub fn load(&self, code: &mut Code) -> Lanes {
        let ordering = self.begin(code, "acquire");
        let bits = self.load_bits(code, ordering);
        code.split(self.shape, bits)
    }

    pub fn store(&self, code: &mut Code, lanes: &[Operand]) {
        let value = self.join(code, lanes);
        let (ordering, scope) = (self.begin(code, "release"), code.scope(self.atomicity.scope));
        let place = code.memory_operand(&self.address);
        let text = format!("st.{ordering}.{scope}{}.b{} {place}, {value};", self.address.space, self.bits());
        code.effect(text, &[], &[&[value], place.register.as_slice()].concat());
    }

    /// The aligned word that holds this byte, and the position of the byte in it.
    fn enclosing_word(&self, code: &mut Code) -> (Self, Operand) {
        let byte = code.address_value(&self.address);
        let word = code.and(byte, Operand::immediate(byte.class(), !3));
        let low = code.resize(byte, Class::B32);
        let index = code.and(low, Operand::u32(3));
        let address = Address::new(self.address.space, word, 4);
        (Self { address, shape: Shape::int(32), ..*self }, code.shift_left(index, Operand::u32(3)))
    }

    /// The old value.
    pub fn compare_exchange(&self, code: &mut Code, expected: &[Operand], new: &[Operand]) -> Result<Lanes> {
        let (expected, new) = (self.join(code, expected), self.join(code, new));
        let ordering = self.begin(code, "acquire");
        if self.bits() > 8 {
            let old = self.swap_if(code, ordering, expected, new);
            return Ok(code.split(self.shape, old));
        }
        let (word, position) = self.enclosing_word(code);
        let found = word.retry(code, |code, guess| {
            let [wanted, new] = [expected, new].map(|byte| code.insert_field(guess, byte, position, 8));
            let found = word.swap_if(code, ordering, wanted, new);
            // Only a change in the other three bytes is a reason to try again.
            let neighbours = code.insert_field(found, expected, position, 8);
            (found, code.set_predicate("ne", Sign::Unsigned, neighbours, wanted))
        });
        let old = code.extract_field(found, position, 8);
        Ok(code.split(self.shape, old))
    }

    /// The old value. `float` is the type of the lanes, if they are floats.
    pub fn update(
        &self,
        code: &mut Code,
        op: AtomicOp,
        float: Option<Float>,
        value: &[Operand],
    ) -> Result<Lanes> {
        let ordering = self.begin(code, "acquire");
        if let Some(suffix) = self.native(code, op, float) {
            let lane = |&lane: &Operand| match (op, float) {
                (AtomicOp::Sub, _) => code.negate(lane),
                (AtomicOp::FSub, Some(ty)) => code.float_negate(ty, lane),
                _ => lane,
            };
            let value: Lanes = value.iter().map(lane).collect();
            let value = self.join(code, &value);
            let value = if float.is_some() { code.in_register(value) } else { value };
            let old = self.access(code, "atom", ordering, &suffix, &[value]);
            return Ok(code.split(self.shape, old));
        }
        let updated = |code: &mut Code, old: Operand| {
            let old = code.split(self.shape, old);
            let new = code.atomic_result(op, self.shape, float, &old, value);
            self.join(code, &new)
        };
        let old = if self.bits() > 8 {
            self.swap_until_unchanged(code, ordering, updated)
        } else {
            let (word, position) = self.enclosing_word(code);
            let found = word.swap_until_unchanged(code, ordering, |code, guess| {
                let old = code.extract_field(guess, position, 8);
                let new = updated(code, old);
                code.insert_field(guess, new, position, 8)
            });
            code.extract_field(found, position, 8)
        };
        Ok(code.split(self.shape, old))
    }

    /// The operation and type of the `atom` that does `op`, on the negated value if it subtracts.
    fn native(&self, code: &Code, op: AtomicOp, float: Option<Float>) -> Option<String> {
        use AtomicOp::*;
        let bits = self.bits();
        let operation = match (op, bits) {
            (Xchg, 32..) => "exch.b",
            (FAdd | FSub, _) => {
                return match (float.filter(|&ty| ty != Float::BF16 || code.arch.has(90))?, self.shape.lanes) {
                    (ty @ (Float::F32 | Float::F64), 1) => Some(format!("add.{ty}")),
                    (ty @ (Float::F16 | Float::BF16), 1) => Some(format!("add.noftz.{ty}")),
                    (ty @ (Float::F16 | Float::BF16), 2) => Some(format!("add.noftz.{ty}x2")),
                    _ => None,
                };
            }
            _ if self.shape.lanes > 1 => return None,
            (Add | Sub, 32 | 64) => "add.u",
            (And, 32 | 64) => "and.b",
            (Or, 32 | 64) => "or.b",
            (Xor, 32 | 64) => "xor.b",
            (Max, 32 | 64) => "max.s",
            (Min, 32 | 64) => "min.s",
            (UMax, 32 | 64) => "max.u",
            (UMin, 32 | 64) => "min.u",
            (UIncWrap, 32) => "inc.u",
            (UDecWrap, 32) => "dec.u",
            _ => return None,
        };
        Some(format!("{operation}{bits}"))
    }

    fn swap_until_unchanged(
        &self,
        code: &mut Code,
        ordering: &str,
        updated: impl FnOnce(&mut Code, Operand) -> Operand,
    ) -> Operand {
        self.retry(code, |code, guess| {
            let new = updated(code, guess);
            let found = self.swap_if(code, ordering, guess, new);
            (found, code.set_predicate("ne", Sign::Unsigned, found, guess))
        })
    }

    /// Runs `attempt` on a guess at the contents until it no longer fails. It gives what it found, which is
    /// the next guess, and whether it failed.
    fn retry(
        &self,
        code: &mut Code,
        attempt: impl FnOnce(&mut Code, Operand) -> (Operand, Operand),
    ) -> Operand {
        let first = self.load_bits(code, "relaxed");
        let guess = code.variable(first);
        let again = code.here();
        let (found, failed) = attempt(code, guess);
        code.assign(guess, found);
        code.branch(failed, true, again);
        found
    }
}

impl Code {
    /// What `atomicrmw` writes.
    pub fn atomic_result(
        &mut self,
        op: AtomicOp,
        shape: Shape,
        float: Option<Float>,
        old: &[Operand],
        value: &[Operand],
    ) -> Lanes {
        let lane = |(&old, &value)| match float {
            Some(ty) => self.float_update(op, ty, [old, value]),
            None => self.integer_update(op, shape.width, old, value),
        };
        old.iter().zip(value).map(lane).collect()
    }

    fn float_update(&mut self, op: AtomicOp, ty: Float, args: [Operand; 2]) -> Operand {
        match op {
            AtomicOp::FAdd => self.float_binary(FloatOp::Add, Flags::NONE, ty, args),
            AtomicOp::FSub => self.float_binary(FloatOp::Sub, Flags::NONE, ty, args),
            AtomicOp::FMax | AtomicOp::FMaximum => {
                self.float_extremum("max", op == AtomicOp::FMaximum, ty, args)
            }
            AtomicOp::FMin | AtomicOp::FMinimum => {
                self.float_extremum("min", op == AtomicOp::FMinimum, ty, args)
            }
            _ => args[1],
        }
    }

    fn integer_update(&mut self, op: AtomicOp, width: u32, old: Operand, value: Operand) -> Operand {
        use AtomicOp::*;
        let [zero, one] = [0, 1].map(|number| self.constant(old.class(), number));
        match op {
            Add => self.add(old, value),
            Sub => self.sub(old, value),
            And => self.and(old, value),
            Or => self.or(old, value),
            Xor => self.xor(old, value),
            Nand => {
                let both = self.and(old, value);
                self.not(both)
            }
            Max => self.maximum(Sign::Signed, width, old, value),
            Min => self.minimum(Sign::Signed, width, old, value),
            UMax => self.maximum(Sign::Unsigned, width, old, value),
            UMin => self.minimum(Sign::Unsigned, width, old, value),
            UIncWrap => {
                let (wraps, next) = (self.compare(IntPredicate::Uge, width, old, value), self.add(old, one));
                self.select(wraps, zero, next)
            }
            UDecWrap => {
                // Zero becomes the greatest number, so the least of the two is right for it as well.
                let previous = self.sub(old, one);
                self.minimum(Sign::Unsigned, width, previous, value)
            }
            USubCond => {
                let (fits, rest) = (self.compare(IntPredicate::Uge, width, old, value), self.sub(old, value));
                self.select(fits, rest, old)
            }
            USubSat => self.saturating(BinaryOp::Sub, Sign::Unsigned, width, old, value),
            Xchg | FAdd | FSub | FMax | FMin | FMaximum | FMinimum => value,
        }
    }
}
