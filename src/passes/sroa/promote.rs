//! Replaces each access by reads and writes of the registers that stand for slices.

use std::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;
use veriptx_ir::analysis::Flow;
use veriptx_ir::ssa::{Register, Registers};
use veriptx_ir::{
    Access, BinaryOp, Bits, Block, CastOp, Constant, ConstantKind, Function, Inst, Module, Op, Type, Value,
};
use veriptx_verify::Hints;

use super::slices::Slicing;
use super::touches::{Manner, Objects, Touch};
use crate::passes::builder::Builder;
use crate::rewrite::{self, Edit};

struct Promoter<'a> {
    module: &'a Module,
    slicing: &'a Slicing,
    /// One for each slice, under its number.
    registers: Registers,
    builder: Builder<'a>,
    block: Block,
    /// The registers that the access in hand has read.
    read: Vec<Value>,
}

/// `None` if that takes too many phis. `function` is then of no use.
pub(super) fn promote(
    module: &Module,
    function: &mut Function,
    flow: &Flow,
    objects: &Objects,
    slicing: &Slicing,
    hints: &mut Hints,
) -> Option<()> {
    let (mut touches, mut registers) =
        (SecondaryMap::<Inst, SmallVec<[(Inst, Touch); 1]>>::new(), Registers::default());
    for (&alloca, object) in objects {
        object.touches.iter().for_each(|&touch| touches[touch.inst].push((alloca, touch)));
        let slices = &slicing.slices[slicing.within(alloca, 0..u64::MAX)];
        let starts = slices.iter().map(|it| it.bytes.start);
        hints.dissolves(alloca, starts.chain(slices.last().map(|it| it.bytes.end)).collect());
    }
    for slice in &slicing.slices {
        registers.declare_typed(slice.ty.clone(), function[slice.alloca].name.clone());
    }
    let (block, start) = (function.entry(), function[function.entry()].insts[0]);
    let mut this = Promoter {
        module,
        slicing,
        registers,
        builder: Builder::new(function, start),
        block,
        read: Vec::new(),
    };
    this.fill(0..slicing.slices.len(), 0);

    let (mut loaded, mut reads) = (SecondaryMap::<Inst, Option<Value>>::new(), Vec::new());
    for &block in flow.blocks() {
        for inst in
            this.builder.function[block].insts.clone().into_iter().filter(|&it| !touches[it].is_empty())
        {
            (this.block, this.builder.before) = (block, inst);
            for operand in this.builder.function[inst].op.operands_mut() {
                *operand = operand.as_inst().and_then(|it| loaded[it]).unwrap_or(*operand);
            }
            loaded[inst] = this.replace(inst, &touches[inst]);
            reads.extend((!this.read.is_empty()).then(|| (inst, std::mem::take(&mut this.read))));
            this.builder
                .edits
                .push(loaded[inst].map_or(Edit::Erase(inst), |with| Edit::Replace { inst, with }));
        }
    }
    let Promoter { registers, builder: Builder { function, mut edits, .. }, .. } = this;
    edits.extend(
        objects.iter().flat_map(|(alloca, it)| it.addresses.iter().chain([alloca])).copied().map(Edit::Erase),
    );
    rewrite::edit(function, &edits);
    let resolution = registers.resolve(function)?;
    let meaning = |value| resolution.meaning(value);
    for (inst, registers) in reads {
        hints.reads_registers(inst, registers.into_iter().map(meaning).collect());
    }
    loaded
        .iter()
        .filter_map(|(load, with)| Some((load, (*with)?)))
        .for_each(|(load, with)| hints.replaces(load, meaning(with)));
    Some(())
}

impl Promoter<'_> {
    /// Does what `inst` does, and gives the value of a load.
    fn replace(&mut self, inst: Inst, touches: &[(Inst, Touch)]) -> Option<Value> {
        let (data, (alloca, touch)) = (self.builder.function[inst].clone(), touches[0]);
        match (touch.manner, &data.op) {
            (Manner::Load, _) => return Some(self.load(alloca, touch.offset, &data.ty)),
            (Manner::Store, &Op::Store { value, .. }) => {
                if self.builder.function.type_of(value).is_aggregate() {
                    self.fill(self.slicing.of(alloca, &touch), 0);
                }
                self.store(alloca, touch.offset, value);
            }
            (Manner::Fill(byte), _) => self.fill(self.slicing.of(alloca, &touch), byte),
            (_, Op::Call(call)) => {
                let end = |manner| {
                    touches.iter().find(|it| it.1.manner == manner).map(|it| self.slicing.of(it.0, &it.1))
                };
                let (to, from) = (end(Manner::CopyIn), end(Manner::CopyOut));
                let slices = &self.slicing.slices[self.slicing.of(alloca, &touch)];
                let outside = |this: &mut Self, side: usize, offset: u64| {
                    let align =
                        call.attributes.param(side).int("align").unwrap_or(1) | (offset - touch.offset);
                    let pointer = this.builder.offset(call.args[side], (offset - touch.offset) as i64);
                    (pointer, Access::plain(1 << align.trailing_zeros()))
                };
                // All is read before anything is written, since the two may overlap.
                let mut values = Vec::new();
                for (index, slice) in slices.iter().enumerate() {
                    values.push(match &from {
                        Some(from) => self.read(from.start + index),
                        None => {
                            let (pointer, access) = outside(self, 1, slice.bytes.start);
                            self.builder.insert(Op::Load { pointer, access }, slice.ty.clone()).into()
                        }
                    });
                }
                for (index, (slice, value)) in slices.iter().zip(values).enumerate() {
                    match &to {
                        Some(to) => self.write(to.start + index, value),
                        None => {
                            let (pointer, access) = outside(self, 0, slice.bytes.start);
                            let is_odd = slice.ty.int_width().is_some();
                            let value = if is_odd { self.convert(value, &slice.as_integer()) } else { value };
                            self.builder.insert(Op::Store { value, pointer, access }, Type::Void);
                        }
                    }
                }
            }
            _ => {}
        }
        None
    }

    fn read(&mut self, slice: usize) -> Value {
        let value = self.registers.read(self.builder.function, self.block, Register::new(slice));
        self.read.push(value);
        value
    }

    fn write(&mut self, slice: usize, value: Value) {
        let value = self.convert(value, &self.slicing.slices[slice].ty);
        self.registers.write(self.builder.function, self.block, Register::new(slice), value);
    }

    fn fill(&mut self, slices: Range<usize>, byte: u8) {
        for index in slices {
            let slice = &self.slicing.slices[index];
            let bytes = vec![byte; (slice.bytes.end - slice.bytes.start) as usize];
            let bits = Bits::from_le_bytes(self.module.layout.scalar_width(&slice.ty), &bytes);
            let constant = match slice.ty {
                _ if byte == 0 => Constant::zero(slice.ty.clone()),
                Type::Ptr(_) => Constant::int(bits),
                _ => Constant { ty: slice.ty.clone(), kind: ConstantKind::Scalar(bits) },
            };
            let value = self.builder.function.constant(constant);
            self.write(index, value);
        }
    }

    /// The low bits of a scalar, as one of type `ty`.
    fn convert(&mut self, value: Value, ty: &Type) -> Value {
        let (from, layout) = (self.builder.function.type_of(value).clone(), &self.module.layout);
        if from == *ty {
            return value;
        }
        let (old, new) = (layout.scalar_width(&from), layout.scalar_width(ty));
        let number = self.builder.cast(
            if from.holds_pointer() { CastOp::PtrToInt } else { CastOp::Bitcast },
            value,
            Type::Int(old),
        );
        let resized =
            self.builder.cast(if new < old { CastOp::Trunc } else { CastOp::ZExt }, number, Type::Int(new));
        self.builder.cast(
            if ty.holds_pointer() { CastOp::IntToPtr } else { CastOp::Bitcast },
            resized,
            ty.clone(),
        )
    }

    fn member_offset(&self, ty: &Type, index: u64) -> u64 {
        let layout = &self.module.layout;
        let of_lane = ty.vector_len().map(|_| index * layout.store_size(ty.scalar()));
        of_lane.or_else(|| layout.member_offset(ty, index)).unwrap_or_default()
    }

    fn shift(&mut self, op: BinaryOp, lhs: Value, bytes: u64) -> Value {
        let ty = self.builder.function.type_of(lhs).clone();
        let rhs = self.builder.int(self.module.layout.scalar_width(&ty), 8 * bytes);
        if bytes == 0 { lhs } else { self.builder.insert(Op::Binary { op, lhs, rhs }, ty).into() }
    }

    fn load(&mut self, alloca: Inst, offset: u64, ty: &Type) -> Value {
        if ty.is_aggregate() || ty.vector_len().is_some() {
            let mut whole = self.builder.poison(ty.clone());
            for (index, member) in (0..ty.member_count()).filter_map(|index| Some((index, ty.member(index)?)))
            {
                let member = self.load(alloca, offset + self.member_offset(ty, index), member);
                let op = match ty.is_aggregate() {
                    true => Op::InsertValue { aggregate: whole, member, path: vec![index as u32] },
                    false => Op::InsertElement {
                        vector: whole,
                        element: member,
                        index: self.builder.int(32, index),
                    },
                };
                whole = self.builder.insert(op, ty.clone()).into();
            }
            return whole;
        }
        let len = self.module.layout.store_size(ty);
        let (slices, wide) = (self.slicing.within(alloca, offset..offset + len), Type::Int(8 * len as u32));
        let mut whole = self.read(slices.start);
        for index in slices.skip(1) {
            let part = self.read(index);
            let (lhs, part) = (self.convert(whole, &wide), self.convert(part, &wide));
            let rhs = self.shift(BinaryOp::Shl, part, self.slicing.slices[index].bytes.start - offset);
            whole = self.builder.insert(Op::Binary { op: BinaryOp::Or, lhs, rhs }, wide.clone()).into();
        }
        self.convert(whole, ty)
    }

    fn store(&mut self, alloca: Inst, offset: u64, value: Value) {
        let ty = self.builder.function.type_of(value).clone();
        if ty.is_aggregate() || ty.vector_len().is_some() {
            for (index, member) in (0..ty.member_count()).filter_map(|index| Some((index, ty.member(index)?)))
            {
                let op = match ty.is_aggregate() {
                    true => Op::ExtractValue { aggregate: value, path: vec![index as u32] },
                    false => Op::ExtractElement { vector: value, index: self.builder.int(32, index) },
                };
                let member = self.builder.insert(op, member.clone()).into();
                self.store(alloca, offset + self.member_offset(&ty, index), member);
            }
            return;
        }
        let len = self.module.layout.store_size(&ty);
        let slices = self.slicing.within(alloca, offset..offset + len);
        let whole = if slices.len() > 1 { self.convert(value, &Type::Int(8 * len as u32)) } else { value };
        for index in slices {
            let part = self.shift(BinaryOp::LShr, whole, self.slicing.slices[index].bytes.start - offset);
            self.write(index, part);
        }
    }
}
