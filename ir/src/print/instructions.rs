//! Instructions and debug records.

use std::fmt::{self, Display, Formatter, Write};

use super::attributes::{Groups, convention, spaced};
use super::values::{flags, integer};
use super::{GlobalName, Names, commas, quoted, separated, show, when};
use crate::{
    Access, AddrSpace, Atomicity, Bits, Call, Callee, Constant, ConstantKind, DebugOperand, DebugRecord,
    Inst, InstData, Op, Scope, Type,
};

impl Names<'_> {
    /// Without `groups`, a call's attributes are written out.
    pub(super) fn write_inst(
        &self,
        f: &mut Formatter<'_>,
        inst: Inst,
        groups: Option<&Groups>,
    ) -> fmt::Result {
        let data = &self.function[inst];
        if data.ty != Type::Void {
            self.operand(inst.into()).fmt(f)?;
            f.write_str(" = ")?;
        }
        if let Some(tail) = data.op.as_call().and_then(|call| call.tail) {
            write!(f, "{tail} ")?;
        }
        f.write_str(data.op.opcode())?;
        flags(data.flags).fmt(f)?;
        self.write_operands(f, data, groups)
    }

    fn write_operands(&self, f: &mut Formatter<'_>, data: &InstData, groups: Option<&Groups>) -> fmt::Result {
        let ty = &data.ty;
        let all =
            show(|f| separated(f, ", ", data.op.operands().into_iter().map(|&value| self.typed(value))));
        match data.op {
            Op::Binary { lhs, rhs, .. } | Op::FloatBinary { lhs, rhs, .. } => {
                write!(f, " {}, {}", self.typed(lhs), self.operand(rhs))
            }
            Op::IntCompare { predicate, lhs, rhs } => {
                write!(f, " {predicate} {}, {}", self.typed(lhs), self.operand(rhs))
            }
            Op::FloatCompare { predicate, lhs, rhs } => {
                write!(f, " {predicate} {}, {}", self.typed(lhs), self.operand(rhs))
            }
            Op::Cast { .. } => write!(f, " {all} to {ty}"),
            Op::FloatNeg { .. }
            | Op::Select { .. }
            | Op::Freeze { .. }
            | Op::ExtractElement { .. }
            | Op::InsertElement { .. }
            | Op::Return { value: Some(_) } => write!(f, " {all}"),
            Op::Gep { ref element, .. } => write!(f, " {element}, {all}"),
            Op::Shuffle { ref mask, .. } => write!(f, " {all}, {}", mask_constant(mask)),
            Op::ExtractValue { ref path, .. } | Op::InsertValue { ref path, .. } => {
                write!(f, " {all}, {}", commas(path))
            }
            Op::Phi { ref incoming } => {
                let entries = incoming.iter().map(|&(block, value)| {
                    show(move |f| write!(f, "[ {}, {} ]", self.operand(value), self.target(block)))
                });
                write!(f, " {ty} {}", commas(entries))
            }
            Op::Alloca { ref element, count, align } => {
                write!(f, " {element}")?;
                if self.function.as_int(count) != Some(&Bits::new(32, 1)) {
                    write!(f, ", {all}")?;
                }
                write!(f, ", align {align}")?;
                let space = ty.address_space().filter(|&space| space != AddrSpace::GENERIC);
                space.map_or(Ok(()), |space| write!(f, ", addrspace({})", space.0))
            }
            Op::Load { access, .. } => write!(f, "{} {ty}, {all}{}", prefix(access), suffix(access)),
            Op::Store { access, .. } => write!(f, "{} {all}{}", prefix(access), suffix(access)),
            Op::AtomicRmw { op, access, .. } => {
                write!(f, "{} {op} {all}{}", volatile(access), suffix(access))
            }
            Op::CmpXchg { access, failure, weak, .. } => {
                let (weak, success) = (when(weak, " weak"), ordering(access.atomic));
                write!(f, "{weak}{} {all}{success} {failure}, align {}", volatile(access), access.align)
            }
            Op::Fence(atomicity) => ordering(Some(atomicity)).fmt(f),
            Op::Call(ref call) => self.write_call(f, call, groups),
            Op::VaArg { .. } => write!(f, " {all}, {ty}"),
            Op::Return { value: None } => f.write_str(" void"),
            Op::Jump { target } => write!(f, " label {}", self.target(target)),
            Op::Branch { then, otherwise, .. } => {
                write!(f, " {all}, label {}, label {}", self.target(then), self.target(otherwise))
            }
            Op::Switch { default, ref cases, .. } => {
                writeln!(f, " {all}, label {} [", self.target(default))?;
                for (case, block) in cases {
                    writeln!(f, "    i{} {}, label {}", case.width(), integer(case), self.target(*block))?;
                }
                f.write_str("  ]")
            }
            Op::Unreachable => Ok(()),
        }
    }

    fn write_call(&self, f: &mut Formatter<'_>, call: &Call, groups: Option<&Groups>) -> fmt::Result {
        let signature = &*call.signature;
        let written: &dyn Display = if signature.variadic { signature } else { &signature.result };
        write!(f, "{}{} {written} ", convention(&call.convention), spaced(&call.attributes.result))?;
        match &call.callee {
            Callee::Direct(name, _) => GlobalName(name).fmt(f)?,
            Callee::Indirect(pointer) => self.operand(*pointer).fmt(f)?,
            Callee::Asm(asm) => {
                write!(f, "asm {}", when(asm.side_effects, "sideeffect "))?;
                asm.options.iter().try_for_each(|option| write!(f, "{option} "))?;
                write!(f, "{}, {}", quoted(&asm.text), quoted(&asm.constraints))?;
            }
        }

        f.write_char('(')?;
        let (mut values, mut metadata) = (call.args.iter(), call.metadata_args.iter().peekable());
        for index in 0..call.args.len() + call.metadata_args.len() {
            f.write_str(when(index > 0, ", "))?;
            if let Some((_, metadata)) = metadata.next_if(|(position, _)| *position == index) {
                write!(f, "metadata {metadata}")?;
            } else if let Some(&value) = values.next() {
                let (ty, attributes) = (self.function.type_of(value), call.attributes.param(index));
                write!(f, "{ty}{} {}", spaced(attributes), self.operand(value))?;
            }
        }
        f.write_char(')')?;
        match groups {
            Some(groups) => groups.mention(&call.attributes.function).fmt(f),
            None => spaced(&call.attributes.function).fmt(f),
        }
    }

    pub(super) fn write_record(&self, f: &mut Formatter<'_>, record: &DebugRecord) -> fmt::Result {
        let operands = record.operands.iter().map(|operand| {
            show(move |f| match operand {
                DebugOperand::Value(value) => self.typed(*value).fmt(f),
                DebugOperand::List(values) => {
                    write!(f, "!DIArgList({})", commas(values.iter().map(|&value| self.typed(value))))
                }
                DebugOperand::Metadata(metadata) => metadata.fmt(f),
            })
        });
        write!(f, "#dbg_{}({})", record.kind, commas(operands))
    }
}

fn mask_constant(mask: &[Option<u32>]) -> Constant {
    let lane = |lane: &Option<u32>| {
        lane.map_or(Constant::poison(Type::I32), |index| Constant::int(Bits::new(32, index.into())))
    };
    let kind = ConstantKind::Members(mask.iter().map(lane).collect());
    Constant { ty: Type::vector(mask.len() as u64, Type::I32), kind }
}

fn volatile(access: Access) -> &'static str {
    when(access.volatile, " volatile")
}

/// What follows `load` or `store`.
fn prefix(access: Access) -> impl Display {
    show(move |f| f.write_str(when(access.atomic.is_some(), " atomic")).and(f.write_str(volatile(access))))
}

/// What follows the operands of an access.
fn suffix(access: Access) -> impl Display {
    show(move |f| write!(f, "{}, align {}", ordering(access.atomic), access.align))
}

fn ordering(atomicity: Option<Atomicity>) -> impl Display {
    show(move |f| match atomicity {
        None => Ok(()),
        Some(Atomicity { ordering, scope: Scope::System }) => write!(f, " {ordering}"),
        Some(Atomicity { ordering, scope }) => write!(f, " syncscope(\"{scope}\") {ordering}"),
    })
}
