//! Free choices: `undef`, `freeze`, NaN payloads, fast-math, approximations and the addresses of allocas.
//!
//! The source's choices stay open as undefined bits, and what may be poison for some choice counts as poison.

use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{BinaryOp, CastOp, ConstantKind, Flags, FloatOp, Function, IntPredicate, Op, Type, Value};

use super::machine::{Machine, abandon};
use super::{Cell, Choice, Object, Place, Role};
use crate::cell::low_bits;
use crate::finding::{Checked, Problem};
use crate::numeric::{self, Form};

/// Masks of `llvm.is.fpclass`.
pub(super) const NAN: u64 = 0x3;
pub(super) const INFINITE: u64 = 0x204;
pub(super) const ZERO: u64 = 0x60;
pub(super) const SUBNORMAL: u64 = 0x90;

const MAX_OPEN_CHOICES: usize = 8;

/// The float intrinsics whose result IEEE 754 fixes.
const EXACT: [&str; 13] = [
    "fma",
    "sqrt",
    "floor",
    "ceil",
    "trunc",
    "rint",
    "nearbyint",
    "round",
    "roundeven",
    "minimum",
    "maximum",
    "minnum",
    "maxnum",
];

/// Whether some bits are undefined, and it is not poison.
pub(super) fn is_open(cell: Cell) -> bool {
    !cell.is_defined() && !cell.is_poison()
}

/// The target's choice for the bits that are open.
pub(super) fn chosen(cell: Cell) -> Cell {
    if is_open(cell) { Cell::defined(cell.bits | cell.undef & 0x2525_2525_2525_2525) } else { cell }
}

pub(super) fn narrowed(cell: Cell, width: u32) -> Cell {
    let mask = if cell.is_poison() { u64::MAX } else { low_bits(width) };
    Cell { bits: cell.bits & mask, undef: cell.undef & mask }
}

/// Whether `cell` is a float of one of the classes in `mask`.
pub(super) fn is_class(ty: &Type, cell: Cell, mask: u64) -> bool {
    let form = Form { operand: ty.scalar(), result: &Type::BOOL, flags: Flags::NONE, flushes: false };
    let test = numeric::intrinsic("is.fpclass", form).filter(|_| cell.is_defined());
    test.is_some_and(|test| test(&[cell.bits, mask]) == Some(1))
}

/// Any NaN. The quiet bit is open too, since LLVM may pass a signalling NaN on unchanged.
fn any_nan(ty: &Type, width: u32) -> Cell {
    let is_infinite = |bits| is_class(ty, Cell::defined(bits), INFINITE);
    let exponents = (0..width).map(|low| low_bits(width - 1) & !low_bits(low));
    let bits = exponents.into_iter().find(|&bits| is_infinite(bits)).unwrap_or(0);
    Cell { bits, undef: !bits }
}

fn mentions_undef(function: &Function) -> bool {
    let mut found = false;
    for &operand in function.insts().flat_map(|inst| function[inst].op.operands()) {
        function
            .as_constant(operand)
            .into_iter()
            .for_each(|it| it.walk(&mut |it| found |= it.kind == ConstantKind::Undef));
    }
    found
}

impl<'a> Machine<'a> {
    fn is_any_open(&mut self, values: &[&Value]) -> bool {
        values.iter().any(|&&value| self.get(value).into_iter().any(is_open))
    }

    /// Deals with the open operands that the interpreter would let pass, or would stop at.
    pub fn settle_operands(&mut self, place: Place<'a>) -> Checked {
        let op = &place.data().op;
        let is_decisive = match op {
            Op::Binary { op, .. } => op.is_division(),
            Op::Branch { .. } => true,
            _ => op.intrinsic() == Some(Kind::Assume),
        };
        if let &Op::Branch { condition: value, .. } | &Op::Switch { value, .. } = op
            && place.function.as_constant(value).is_some_and(|it| it.kind == ConstantKind::Undef)
        {
            return Err(Problem::Undefined.fault("it branches on `undef`"));
        }
        if !is_decisive || !self.is_any_open(&op.operands()) {
            return Ok(());
        }
        // To branch on `undef` is undefined, but any other open value may go either way.
        let &Op::Branch { condition, .. } = op else { return abandon() };
        let mut bodies = self.replayer.bodies.values();
        if self.is_widened || self.memory.has_read_undef || bodies.any(|it| mentions_undef(it.function)) {
            return abandon();
        }
        self.set(condition, &[Cell::defined(self.script.choices.unbounded_shr(self.choices).into())]);
        self.choices += 1;
        Ok(())
    }

    pub fn settle_result(&mut self, place: Place<'a>) -> Checked {
        let (data, result) = (place.data(), Value::from(place.inst));
        match data.op {
            Op::Freeze { value } => {
                self.freeze(value, result);
                return Ok(());
            }
            // Addresses stand for provenance, which holds only while a pointer keeps clear of other objects.
            Op::Gep { base, .. } => {
                if let (Some(old), Some(new)) = (self.address(base), self.address(result))
                    && Object::slot_of(old) != Object::slot_of(new)
                    && self.memory.object(new).is_some()
                {
                    return abandon();
                }
            }
            _ => {}
        }
        if !self.memory.keeps_choices {
            return Ok(());
        }
        let risky = match &data.op {
            _ if !data.flags.is_empty() => data.op.operands(),
            Op::Binary { op: BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, rhs: operand, .. }
            | Op::Cast { op: CastOp::FpToSi | CastOp::FpToUi, value: operand }
            | Op::Select { condition: operand, .. }
            | Op::ExtractElement { index: operand, .. }
            | Op::InsertElement { index: operand, .. } => [operand].into_iter().collect(),
            op if op.intrinsic().is_some() => op.operands(),
            _ => Default::default(),
        };
        if self.is_any_open(&risky) {
            self.update(result, |_, _| Cell::POISON);
        } else if self.reveals_stack(&data.op) {
            self.update(
                result,
                |cell, width| if cell.is_poison() { cell } else { Cell::uninitialised(width) },
            );
        } else if data.ty.float_kind().is_some() || data.flags.intersects(Flags::FAST) {
            self.settle_float(place);
        }
        Ok(())
    }

    fn freeze(&mut self, value: Value, result: Value) {
        let (script, site, mut cells) = (self.script, self.thread.site(), self.get(value).into_iter());
        let (is_source, keeps_choices) = (self.replayer.role == Role::Source, self.memory.keeps_choices);
        let count = self.freezes.entry(site).or_default();
        *count += 1;
        let (mut choice, mut open, mut fixed) = (Choice { site, occurrence: *count, cell: 0 }, Vec::new(), 0);
        self.update(result, |_, width| {
            let cell = cells.next().filter(|cell| !cell.is_poison()).unwrap_or(Cell::uninitialised(width));
            choice.cell += 1;
            let given = match script.fixed.get(&choice).filter(|_| is_source) {
                Some(&given) => {
                    fixed += 1;
                    given
                }
                None if keeps_choices => Cell::uninitialised(64),
                None if script.seed.is_multiple_of(2) => chosen(cell),
                None => Cell::defined(script.draw(choice)),
            };
            let cell = Cell { bits: cell.bits | given.bits & cell.undef, undef: cell.undef & given.undef };
            open.extend(is_open(cell).then_some((choice, cell.undef)));
            cell
        });
        self.fixed_choices += fixed;
        let room = MAX_OPEN_CHOICES - self.open_choices.len();
        self.open_choices.extend(open.into_iter().take(room));
    }

    /// Whether the result depends on where an alloca lies.
    fn reveals_stack(&mut self, op: &Op) -> bool {
        match *op {
            Op::Cast { op: CastOp::PtrToInt | CastOp::PtrToAddr, value } => {
                self.address(value).is_none_or(Object::is_on_stack)
            }
            Op::IntCompare { predicate, lhs, rhs }
                if !matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) =>
            {
                let addresses = [lhs, rhs].map(|side| self.address(side));
                addresses.into_iter().flatten().any(Object::is_on_stack)
                    && addresses[0].map(Object::slot_of) != addresses[1].map(Object::slot_of)
            }
            _ => false,
        }
    }

    /// Whether a sum or a product needed no rounding, so that fusing it with another changes nothing.
    fn is_exact(&mut self, place: Place<'a>) -> bool {
        let &Op::FloatBinary { op, lhs, rhs } = &place.data().op else { return false };
        let number = |cell: &Cell| match place.data().ty.scalar() {
            _ if !cell.is_defined() => f64::NAN,
            ty if *ty == Type::F32 => f32::from_bits(cell.bits as u32).into(),
            ty if *ty == Type::F64 => f64::from_bits(cell.bits),
            _ => f64::NAN,
        };
        let [lhs, rhs, result] = [lhs, rhs, place.inst.into()].map(|value| self.get(value));
        let is_sum = |a: f64, b: f64, sum: f64| sum - a == b && sum - b == a;
        lhs.iter().zip(&rhs).zip(&result).all(|((a, b), result)| {
            let [a, b, result] = [a, b, result].map(number);
            match op {
                FloatOp::Add => is_sum(a, b, result),
                FloatOp::Sub => is_sum(a, -b, result),
                // Near zero, the error itself may be too small to show.
                FloatOp::Mul => {
                    a.mul_add(b, -result) == 0.0 && (a == 0.0 || b == 0.0 || result.abs() > 1e-200)
                }
                _ => false,
            }
        })
    }

    fn settle_float(&mut self, place: Place<'a>) {
        let (data, function) = (place.data(), place.function);
        let intrinsic = data.op.as_call().and_then(|call| call.callee.intrinsic());
        let name = intrinsic.filter(|it| it.kind == Kind::Pure).map(|it| it.name);
        let name = name.filter(|name| !["fabs", "copysign"].contains(name));
        let computes = name.is_some()
            || matches!(
                data.op,
                Op::FloatBinary { .. } | Op::Cast { op: CastOp::FpExt | CastOp::FpTrunc, .. }
            );
        if !computes && data.flags.is_empty() {
            return;
        }
        let is_exact = data.flags == Flags::CONTRACT && self.is_exact(place);
        let mut takes = |mask| {
            let mut operands = data.op.operands().into_iter();
            operands
                .any(|&it| self.get(it).into_iter().any(|cell| is_class(function.type_of(it), cell, mask)))
        };
        let modes =
            ["denormal-fp-math", "denormal-fp-math-f32"].map(|it| function.attributes.function.text(it));
        let may_flush = modes.into_iter().flatten().any(|mode| mode != "ieee" && mode != "ieee,ieee");
        let is_loose = matches!(name, Some("minnum" | "maxnum"));
        let is_free = (data.flags.intersects(Flags::FAST.without(Flags::NNAN | Flags::NINF)) && !is_exact)
            || data.metadata.get("fpmath").is_some()
            || name.is_some_and(|name| !EXACT.contains(&name))
            || (is_loose && takes(NAN))
            || (may_flush && takes(SUBNORMAL));
        let when = |holds: bool, mask: u64| if holds { mask } else { 0 };
        let forbidden =
            when(data.flags.contains(Flags::NNAN), NAN) | when(data.flags.contains(Flags::NINF), INFINITE);
        let free = when(is_loose || may_flush, ZERO) | when(may_flush, SUBNORMAL);
        self.update(place.inst.into(), |cell, width| match cell {
            _ if cell.is_poison() || is_class(&data.ty, cell, forbidden) => Cell::POISON,
            _ if is_free || is_class(&data.ty, cell, free) => Cell::uninitialised(width),
            _ if computes && is_class(&data.ty, cell, NAN) => any_nan(&data.ty, width),
            _ => cell,
        });
    }
}
