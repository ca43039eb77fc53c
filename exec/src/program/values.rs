//! Compiles the instructions that only compute a value.

use veriptx_ir::{AddrSpace, BinaryOp, Bits, CastOp, Flags, GepStep, IntPredicate, Op, Type};

use super::compile::{Compiled, Compiler};
use super::{IntegerKind, Operation, Slot};
use crate::address::window;
use crate::numeric::{self, Form, Scalar};

/// Each operand's type and lanes.
pub(super) type Operands<'t> = [(&'t Type, Vec<Slot>)];

/// One lane of each operand, a scalar standing for all lanes.
pub(super) fn lane(args: &Operands<'_>, index: usize) -> Vec<Slot> {
    args.iter().filter_map(|(_, slots)| slots.get(index).or(slots.first())).copied().collect()
}

impl Compiler<'_> {
    pub fn form<'t>(&self, flags: Flags, operand: &'t Type, result: &'t Type) -> Form<'t> {
        let attributes = &self.function.attributes.function;
        let mode = attributes.text("denormal-fp-math-f32").or(attributes.text("denormal-fp-math"));
        let flushes = mode.is_some_and(|mode| mode.starts_with("preserve-sign"));
        Form { operand: operand.scalar(), result: result.scalar(), flags, flushes }
    }

    pub fn scalar(&mut self, function: Option<Scalar>, what: &str, to: Slot, args: &[Slot]) -> Compiled {
        let function = function.filter(|_| args.iter().chain([&to]).all(|slot| slot.width <= 64));
        let function = function.ok_or_else(|| format!("`{what}` on these types"))?;
        self.emit(Operation::Scalar { function, to, args: args.iter().map(|slot| slot.first).collect() });
        Ok(())
    }

    pub fn operation<V>(
        &mut self,
        op: &Op<V>,
        flags: Flags,
        ty: &Type,
        args: &Operands<'_>,
        to: &[Slot],
    ) -> Compiled {
        use CastOp::*;
        let (first_type, first) = (args[0].0, &args[0].1);
        let member =
            |aggregate: &Type, path| aggregate.member_at(path).map_or(0, |(_, first)| first as usize);
        for (index, &slot) in to.iter().enumerate() {
            let mut integer = |kind| self.integer(kind, flags.without(Flags::FAST), slot, &lane(args, index));
            match *op {
                Op::Binary { op, .. } => integer(IntegerKind::Binary(op)),
                Op::IntCompare { predicate, .. } => integer(IntegerKind::Compare(predicate)),
                Op::Cast { op: op @ (Trunc | ZExt | SExt | PtrToInt | PtrToAddr | IntToPtr), .. } => {
                    integer(IntegerKind::Cast(op))
                }
                Op::Select { .. } => integer(IntegerKind::Select),
                Op::Cast { op: Bitcast, .. } if first.len() == to.len() => {
                    self.copy(&[slot], &[first[index]])
                }
                Op::Cast { op: Bitcast, .. } => {
                    let (start, old) = (index * slot.width as usize, first[0].width as usize);
                    let from = first[start / old..(start + slot.width as usize).div_ceil(old)].into();
                    self.emit(Operation::Gather { to: slot, from, start: (start % old) as u32 });
                }
                Op::Cast { op: AddrSpaceCast, .. } => {
                    let [from, to] =
                        [first_type, ty].map(|ty| window(ty.address_space().unwrap_or_default()));
                    let wide = self.compute(IntegerKind::Cast(ZExt), 64, &[first[index]]);
                    let distance = self.literal(&Bits::new(64, from.wrapping_sub(to)));
                    let moved = self.compute(IntegerKind::Binary(BinaryOp::Add), 64, &[wide, distance]);
                    self.integer(IntegerKind::Cast(Trunc), Flags::NONE, slot, &[moved]);
                }
                Op::Cast { op: op @ (SiToFp | UiToFp), .. } if first[index].width > 64 => {
                    self.wide_to_float(op, flags, first[index], ty, slot)?
                }
                Op::Cast { op: op @ (FpToSi | FpToUi), .. } if slot.width > 64 => {
                    self.float_to_wide(op == FpToSi, false, first[index], first_type, slot)?
                }
                Op::Gep { ref element, .. } => {
                    let lanes = lane(args, index);
                    // Only a struct's indices are looked at, and those are constants.
                    let constants = lanes[1..]
                        .iter()
                        .map(|index| Some(self.code.registers[index.first as usize].bits[0]));
                    let steps = self.module.layout.gep_steps(element, constants).ok_or("these indices")?;
                    self.advance(&steps, ty.address_space().unwrap_or_default(), flags, slot, &lanes);
                }
                Op::Freeze { .. } => {
                    self.copy(&[slot], &[first[index]]);
                    self.emit(Operation::Freeze(slot));
                }
                Op::ExtractElement { .. } => {
                    let mut chosen = self.poison(slot.width);
                    for (position, &element) in first.iter().enumerate() {
                        let is_wanted = self.compare_index(IntPredicate::Eq, args[1].1[0], position);
                        chosen = self.compute(IntegerKind::Select, slot.width, &[is_wanted, element, chosen]);
                    }
                    self.copy(&[slot], &[chosen]);
                }
                Op::InsertElement { .. } => {
                    let is_wanted = self.compare_index(IntPredicate::Eq, args[2].1[0], index);
                    let chosen = self.compute(
                        IntegerKind::Select,
                        slot.width,
                        &[is_wanted, args[1].1[0], first[index]],
                    );
                    let (fits, poison) = (
                        self.compare_index(IntPredicate::Ult, args[2].1[0], to.len()),
                        self.poison(slot.width),
                    );
                    self.integer(IntegerKind::Select, Flags::NONE, slot, &[fits, chosen, poison]);
                }
                Op::Shuffle { ref mask, .. } => {
                    let chosen = mask[index]
                        .and_then(|position| first.iter().chain(&args[1].1).nth(position as usize).copied());
                    let chosen = chosen.unwrap_or_else(|| self.poison(slot.width));
                    self.copy(&[slot], &[chosen]);
                }
                Op::ExtractValue { ref path, .. } => {
                    self.copy(&[slot], &[first[member(first_type, path) + index]])
                }
                Op::InsertValue { ref path, .. } => {
                    let inserted = index.checked_sub(member(ty, path)).and_then(|index| args[1].1.get(index));
                    self.copy(&[slot], &[*inserted.unwrap_or(&first[index])]);
                }
                _ => self.scalar(
                    numeric::instruction(op, self.form(flags, first_type, ty)),
                    op.opcode(),
                    slot,
                    &lane(args, index),
                )?,
            }
        }
        Ok(())
    }

    /// A `getelementptr`, from the pointer and the indices. One index at a time is quicker, and differs only in
    /// overlooking a sum of offsets that wraps, which `inbounds` rules out.
    fn advance(&mut self, steps: &[GepStep], space: AddrSpace, flags: Flags, to: Slot, args: &[Slot]) {
        if self.is_watched || steps.is_empty() || !(flags.is_empty() || flags.contains(Flags::INBOUNDS)) {
            return self.integer(IntegerKind::Gep(steps.into(), space), flags, to, args);
        }
        let mut base = args[0];
        for (position, (&step, &index)) in (1..).zip(steps.iter().zip(&args[1..])) {
            let (size, index) = match step {
                GepStep::Scaled(size) => (size, index),
                GepStep::Field(offset) => (1, self.literal(&Bits::new(64, offset))),
            };
            let next = if position == steps.len() { to } else { self.temporary(to.width) };
            if next == to || !self.zeros.contains(&index.first) {
                self.integer(
                    IntegerKind::Gep([GepStep::Scaled(size)].into(), space),
                    flags,
                    next,
                    &[base, index],
                );
                base = next;
            }
        }
    }

    /// Compiles `extractelement` or `insertelement` at a constant index to moves, if it is one of those.
    pub fn fixed_element(&mut self, op: &Op, args: &Operands<'_>, to: &[Slot]) -> bool {
        let (Op::ExtractElement { index, .. } | Op::InsertElement { index, .. }) = *op else { return false };
        let mut lanes = args[0].1.clone();
        let Some(index) = self
            .function
            .as_int(index)
            .map(|index| index.to_count() as usize)
            .filter(|&index| index < lanes.len())
        else {
            return false;
        };
        match op {
            Op::InsertElement { .. } => lanes[index] = args[1].1[0],
            _ => lanes = vec![lanes[index]],
        }
        self.copy(to, &lanes);
        true
    }

    fn compare_index(&mut self, predicate: IntPredicate, index: Slot, position: usize) -> Slot {
        let width = index.width.max(32);
        let operands = [
            self.compute(IntegerKind::Cast(CastOp::ZExt), width, &[index]),
            self.literal(&Bits::new(width, position as u64)),
        ];
        self.compute(IntegerKind::Compare(predicate), 1, &operands)
    }
}
