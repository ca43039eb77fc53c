//! Atomic operations and fences.
//!
//! PTX has every ordering but `seq_cst`, which is `fence.sc` before the access. What else it lacks has been
//! replaced by routines.

use veriptx_ir::{Access, AtomicOp, Atomicity, Flags, FloatOp, IntPredicate, Ordering, Scope};

use super::{Address, Float, Lanes, Shape, Space};
use crate::ptx::code::{Class, Code, List, Operand, Sign};
use crate::ptx::error::{Result, unsupported};

/// An atomic access to a value of 8 to 128 bits, at an address that is aligned to its size.
pub struct Atomic {
    address: Address,
    shape: Shape,
    atomicity: Atomicity,
    is_volatile: bool,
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
        let text = match self.scope(scope) {
            scope if self.arch.has(70) => format!("fence.{strength}.{scope};"),
            scope => format!("membar.{};", scope.replace("gpu", "gl")),
        };
        self.effect(text, &[], &[]);
    }
}

impl Atomic {
    pub fn new(address: Address, shape: Shape, access: &Access, atomicity: Atomicity) -> Result<Self> {
        let (bits, align) = (shape.bits(), access.align);
        if !matches!(bits, 8 | 16 | 32 | 64 | 128) || align.max(address.align()) < u64::from(bits / 8) {
            return unsupported(format!("an atomic access to {bits} bits with `align {align}`"));
        }
        Ok(Self { address, shape, atomicity, is_volatile: access.volatile })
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

    fn qualifiers(&self, code: &Code, opcode: &str, ordering: &str) -> String {
        let (scope, space) = (code.scope(self.atomicity.scope), self.address.space);
        match ordering {
            "relaxed" if self.is_volatile && opcode != "atom" && space == Space::Global => {
                ".mmio.relaxed.sys.global".into()
            }
            "relaxed" if opcode == "atom" && !code.arch.has(60) => space.to_string(),
            "relaxed" if opcode == "atom" && !code.arch.has(70) => format!(".{scope}{space}"),
            _ => format!(".{ordering}.{scope}{space}"),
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
        let (result, qualifiers) = (code.register(self.class()), self.qualifiers(code, opcode, ordering));
        let place = code.memory_operand(&self.address);
        let comma = if args.is_empty() { "" } else { ", " };
        let text = format!("{opcode}{qualifiers}.{suffix} {result}, {place}{comma}{};", List(args));
        code.effect(text, &[result], &[args, place.register.as_slice()].concat());
        result
    }

    pub fn load(&self, code: &mut Code) -> Lanes {
        let ordering = self.begin(code, "acquire");
        let bits = self.access(code, "ld", ordering, &format!("b{}", self.bits()), &[]);
        code.split(self.shape, bits)
    }

    pub fn store(&self, code: &mut Code, lanes: &[Operand]) {
        let value = self.join(code, lanes);
        let ordering = self.begin(code, "release");
        let place = code.memory_operand(&self.address);
        let text = format!("st{}.b{} {place}, {value};", self.qualifiers(code, "st", ordering), self.bits());
        code.effect(text, &[], &[&[value], place.register.as_slice()].concat());
    }

    /// The old value.
    pub fn compare_exchange(&self, code: &mut Code, expected: &[Operand], new: &[Operand]) -> Result<Lanes> {
        let (expected, new) = (self.join(code, expected), self.join(code, new));
        let ordering = self.begin(code, "acquire");
        let old = self.access(code, "atom", ordering, &format!("cas.b{}", self.bits()), &[expected, new]);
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
        let Some(suffix) = self.native(op, float) else { return lacking(op) };
        let lane = |&lane: &Operand| match (op, float) {
            (AtomicOp::Sub, _) => code.negate(lane),
            (AtomicOp::FSub, Some(ty)) => code.float_negate(ty, lane),
            _ => lane,
        };
        let value: Lanes = value.iter().map(lane).collect();
        let value = self.join(code, &value);
        let value = if float.is_some() { code.in_register(value) } else { value };
        let old = self.access(code, "atom", ordering, &suffix, &[value]);
        Ok(code.split(self.shape, old))
    }

    /// The operation and type of the `atom` that does `op`, on the negated value if it subtracts.
    fn native(&self, op: AtomicOp, float: Option<Float>) -> Option<String> {
        use AtomicOp::*;
        let bits = self.bits();
        let operation = match (op, bits) {
            (Xchg, 32..) => "exch.b",
            (FAdd | FSub, _) => {
                return match (float?, self.shape.lanes) {
                    (Float::F32, _) if op == FSub => None,
                    (ty @ (Float::F32 | Float::F64), 1) => Some(format!("add.{ty}")),
                    (ty @ (Float::F16 | Float::BF16), 1) => Some(format!("add.noftz.{ty}")),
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
}

fn lacking<T>(op: AtomicOp) -> Result<T> {
    unsupported(format!("`atomicrmw {op}` on this type"))
}

impl Code {
    /// What an `atomicrmw` that PTX has writes, for memory that needs no `atom`.
    pub fn atomic_result(
        &mut self,
        op: AtomicOp,
        shape: Shape,
        float: Option<Float>,
        old: &[Operand],
        value: &[Operand],
    ) -> Result<Lanes> {
        old.iter().zip(value).map(|(&old, &value)| self.updated(op, shape.width, float, old, value)).collect()
    }

    fn updated(
        &mut self,
        op: AtomicOp,
        width: u32,
        float: Option<Float>,
        old: Operand,
        value: Operand,
    ) -> Result<Operand> {
        use AtomicOp::*;
        Ok(match (op, float) {
            (Xchg, _) => value,
            (FAdd, Some(ty)) => self.float_binary(FloatOp::Add, Flags::NONE, ty, [old, value]),
            (FSub, Some(ty)) => self.float_binary(FloatOp::Sub, Flags::NONE, ty, [old, value]),
            (Add, _) => self.add(old, value),
            (Sub, _) => self.sub(old, value),
            (And, _) => self.and(old, value),
            (Or, _) => self.or(old, value),
            (Xor, _) => self.xor(old, value),
            (Max, _) => self.maximum(Sign::Signed, width, old, value),
            (Min, _) => self.minimum(Sign::Signed, width, old, value),
            (UMax, _) => self.maximum(Sign::Unsigned, width, old, value),
            (UMin, _) => self.minimum(Sign::Unsigned, width, old, value),
            (UIncWrap, _) if width == 32 => {
                let wraps = self.compare(IntPredicate::Uge, width, old, value);
                let next = self.add(old, Operand::u32(1));
                self.select(wraps, Operand::u32(0), next)
            }
            (UDecWrap, _) if width == 32 => {
                // Zero becomes the greatest number, so the least of the two is right for it as well.
                let previous = self.sub(old, Operand::u32(1));
                self.minimum(Sign::Unsigned, width, previous, value)
            }
            _ => return lacking(op),
        })
    }
}
