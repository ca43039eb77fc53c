//! Moves between registers, conversions of addresses, and the stack.

use veriptx_ir::wellformed::check_alignment;
use veriptx_ir::{AddrSpace, CastOp, Op, Type, Value};

use super::Instruction;
use crate::ptx::Result;
use crate::ptx::body::Body;
use crate::ptx::syntax::Operand;
use crate::ptx::types::{Class, Scalar, state_space, vector_len};

pub fn mov(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let (ty, [to, from]) = (i.ty("pred b16 b32 b64 b128 u16 u32 u64 s16 s32 s64 f32 f64")?, i.operands()?);
    if let Some(len) = i.take(vector_len) {
        [to, from].into_iter().try_for_each(|operand| body.check_lanes(operand, ty))?;
        let lanes = body.read_lanes(from, ty, len as usize)?;
        return body.write_lanes(to, ty, &lanes);
    }
    let whole = match parts(body, from, ty)? {
        None => body.read(from, ty)?,
        Some((part, count)) => {
            body.read_lanes(from, part, count as usize).map(|parts| body.code.join(&parts))?
        }
    };
    match parts(body, to, ty)? {
        None => body.write(to, whole),
        Some((part, count)) => body.write_lanes(to, part, &body.code.split(whole, count)),
    }
}

/// If `operand` is a vector that packs into `whole`, the type and the number of its elements.
fn parts(body: &mut Body, operand: &Operand, whole: Scalar) -> Result<Option<(Scalar, u32)>> {
    match body.lane_count(operand) {
        // ptxas takes one element in braces for the first of four.
        1 if whole.width <= 16 || !matches!(operand, Operand::Vector(_)) => Ok(None),
        count @ (2 | 4) if whole.class == Class::Untyped && whole.bytes() >= count as u64 => {
            let part = Scalar::bits(whole.width / count as u32);
            body.check_lanes(operand, part).map(|()| Some((part, count as u32)))
        }
        count => Err(format!("this type does not split into {count} parts")),
    }
}

pub fn cvta(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let (space, ty) = (i.take(state_space).ok_or_else(|| i.unknown())?, i.ty("u32 u64")?);
    ensure!(
        space != AddrSpace::PARAM || body.code.function().is_kernel(),
        "only a kernel can convert `.param` addresses"
    );
    let space = body.pointer_space(space);
    let (from, to) = if i.has("to") { (AddrSpace::GENERIC, space) } else { (space, AddrSpace::GENERIC) };
    let [address] = body.sources(i, [ty])?;
    let pointer = body.code.cast(CastOp::IntToPtr, address, Type::Ptr(from));
    write_address(body, i, ty, pointer, to)
}

fn write_address(
    body: &mut Body,
    i: &Instruction,
    ty: Scalar,
    pointer: Value,
    space: AddrSpace,
) -> Result<()> {
    body.write(&i.operands[0], body.code.cast(CastOp::PtrToInt, body.in_space(pointer, space), ty.to_type()))
}

/// `alloca`, `stacksave` and `stackrestore`, whose addresses are local.
pub fn stack(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let ty = i.ty("u32 u64")?;
    let pointer = match (i.opcode, i.operands) {
        ("stacksave", [_]) => body.code.call("llvm.stacksave.p0", Type::PTR, &[]),
        ("stackrestore", [saved]) => {
            let saved = body.read(saved, ty)?;
            let pointer = body.code.cast(CastOp::IntToPtr, saved, Type::Ptr(AddrSpace::LOCAL));
            body.code.call("llvm.stackrestore.p0", Type::Void, &[body.in_space(pointer, AddrSpace::GENERIC)]);
            return Ok(());
        }
        ("alloca", [_, size, stated @ ..]) if stated.len() < 2 => {
            let stated = stated.first().map(|align| body.read(align, Scalar::U32)).transpose()?;
            let align = stated.map_or(Some(8), |align| body.code.known(align)?.to_u64());
            let (align, count) = (align.ok_or("an alignment is a constant")?, body.read(size, ty)?);
            check_alignment(align)?;
            body.code.emit(Op::Alloca { element: Type::I8, count, align }, Type::PTR)
        }
        _ => return Err(i.miscounted(if i.opcode == "alloca" { 3 } else { 1 })),
    };
    write_address(body, i, ty, pointer, AddrSpace::LOCAL)
}
