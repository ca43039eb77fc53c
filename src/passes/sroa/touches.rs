//! Finds the allocas whose every use is an access at a constant offset.

use veriptx_ir::analysis::{Flow, constant_offset};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Function, Inst, Module, Op, OrderedMap, Type, Value};

use crate::analysis::uses::Users;
use crate::passes::Context;
use crate::rewrite::Proposal;

/// In bytes. A thread has 255 registers of four.
const MAX_SIZE: u64 = 2048;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    Load,
    Store,
    /// A `memset` of this byte, or a lifetime marker.
    Fill(u8),
    CopyIn,
    CopyOut,
}

#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub inst: Inst,
    pub manner: Manner,
    pub offset: u64,
    pub len: u64,
}

#[derive(Default)]
pub(super) struct Object {
    pub touches: Vec<Touch>,
    /// The offsets and casts of its address.
    pub addresses: Vec<Inst>,
}

pub(super) type Objects = OrderedMap<Inst, Object>;

/// The scalars of a value of type `ty`, each with its offset.
pub(super) fn scalars(module: &Module, ty: &Type) -> Vec<(u64, Type)> {
    let lanes = |(offset, leaf): (u64, Type)| {
        let step = module.layout.store_size(leaf.scalar());
        (0..leaf.lane_count()).map(move |lane| (offset + lane * step, leaf.scalar().clone()))
    };
    module.layout.leaves(ty).into_iter().flat_map(lanes).collect()
}

/// The type that a load or a store moves.
pub(super) fn moved_type(function: &Function, inst: Inst) -> &Type {
    if let Op::Store { value, .. } = function[inst].op { function.type_of(value) } else { &function[inst].ty }
}

pub(super) fn survey(
    context: Context<'_>,
    function: &Function,
    flow: &Flow,
    proposal: &mut Proposal,
) -> Objects {
    let entry = function[function.entry()].insts.iter().copied();
    let allocas: Vec<Inst> = entry.filter(|&inst| matches!(function[inst].op, Op::Alloca { .. })).collect();
    if allocas.is_empty() {
        return Objects::default();
    }
    let (users, mut objects) = (Users::new(function, &flow.cfg), Objects::default());
    for alloca in allocas {
        match follow(context.module, function, &users, alloca) {
            Ok(object) => _ = objects.insert(alloca, object),
            Err(why) => proposal.keep(context, alloca, || format!("in memory: {why}")),
        }
    }
    objects
}

fn follow(module: &Module, function: &Function, users: &Users, alloca: Inst) -> Result<Object, &'static str> {
    let Op::Alloca { element, count, .. } = &function[alloca].op else { return Err("it is no alloca") };
    let size =
        function.as_int(*count).and_then(|it| it.to_u64()?.checked_mul(module.layout.alloc_size(element)));
    let size = size.filter(|&size| size <= MAX_SIZE).ok_or("it is too large")?;
    let number =
        |value: Value| function.as_int(value).and_then(|it| it.to_u64()).ok_or("a length or a byte varies");
    let (mut object, mut pending) = (Object::default(), vec![(alloca, 0)]);
    while let Some((pointer, offset)) = pending.pop() {
        for &inst in users.of(pointer) {
            let op = &function[inst].op;
            let (manner, len) = match (op, op.intrinsic()) {
                (Op::Store { value, .. }, _) if *value == pointer.into() => {
                    return Err("its address escapes");
                }
                (Op::Load { access, .. } | Op::Store { access, .. }, _) if access.is_plain() => {
                    let ty = moved_type(function, inst);
                    let is_packed = |(_, it): &(u64, Type)| {
                        it.vector_len().is_some() && !module.layout.scalar_width(it).is_multiple_of(8)
                    };
                    let len = module.layout.store_size(ty);
                    if len > size || module.layout.leaves(ty).iter().any(is_packed) {
                        return Err("an access has an unusual type");
                    }
                    (if matches!(op, Op::Load { .. }) { Manner::Load } else { Manner::Store }, len)
                }
                (_, Some(Kind::LifetimeStart | Kind::LifetimeEnd)) => (Manner::Fill(0), size),
                (Op::Call(call), Some(kind @ (Kind::Memset | Kind::Memcpy | Kind::Memmove)))
                    if number(call.args[3])? == 0 =>
                {
                    let manner = match kind {
                        Kind::Memset => Manner::Fill(number(call.args[1])? as u8),
                        _ if call.args[0] == call.args[1] => return Err("it is copied onto itself"),
                        _ if call.args[0] == pointer.into() => Manner::CopyIn,
                        _ => Manner::CopyOut,
                    };
                    (manner, number(call.args[2])?)
                }
                _ => match constant_offset(&module.layout, function, inst.into()) {
                    (base, offset) if base == alloca.into() => {
                        object.addresses.push(inst);
                        pending.push((inst, offset));
                        continue;
                    }
                    _ if matches!(op, Op::Gep { .. }) => return Err("an index varies"),
                    _ => return Err("its address escapes"),
                },
            };
            let offset = u64::try_from(offset).ok().filter(|it| it.saturating_add(len) <= size);
            object.touches.push(Touch {
                inst,
                manner,
                offset: offset.ok_or("an access is out of bounds")?,
                len,
            });
        }
    }
    Ok(object)
}
