//! `ldu`: a load of memory that nothing writes, from an address that the whole warp shares.

use crate::{Access, Call, DataLayout, Function, Value};

/// The pointer and the manner of the load that `call` makes, if it is an `ldu`.
pub fn load(layout: &DataLayout, caller: &Function, call: &Call) -> Option<(Value, Access)> {
    call.callee.intrinsic().filter(|row| row.name.starts_with("nvvm.ldu."))?;
    let &[pointer, align] = &call.args[..] else { return None };
    let stated = caller.as_int(align).and_then(|bits| bits.to_u64()).filter(|align| align.is_power_of_two());
    // The instruction needs no more than the type's alignment, so no more is taken on trust.
    let natural = layout.align(&call.signature.result);
    Some((pointer, Access::plain(stated.map_or(natural, |stated| stated.min(natural)))))
}
