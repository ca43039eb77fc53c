//! Which allocas share an array in local memory, because they are never alive together.

use veriptx_ir::analysis::underlying_object;
use veriptx_ir::{DataLayout, Function, Inst, Op, OrderedSet, Value};
use veriptx_verify::rules::lower::Lifetimes;

/// Each comparison of two lifetimes walks the function.
const MAX_ARRAYS: usize = 64;

/// Each alloca that can have the bytes of an earlier one, with that. Only those with a variable index are looked at, since
/// the others may go to registers.
pub(super) fn guests(layout: &DataLayout, function: &Function) -> Vec<(Value, Value)> {
    let shape = |inst: Inst| match &function[inst].op {
        Op::Alloca { element, count, align } if function.as_int(*count).is_some_and(|it| it.is_one()) => {
            Some((inst.into(), layout.alloc_size(element), *align))
        }
        _ => None,
    };
    let mut arrays = Vec::from_iter(function[function.entry()].insts.iter().copied().filter_map(shape));
    if arrays.len() < 2 {
        return Vec::new();
    }
    let indexed = function.insts().filter_map(|inst| match &function[inst].op {
        Op::Gep { base, indices, .. } if indices.iter().any(|&it| function.as_int(it).is_none()) => {
            Some(*base)
        }
        _ => None,
    });
    let indexed = OrderedSet::from_iter(indexed.map(|it| underlying_object(function, it)));
    arrays.retain(|it: &(Value, _, _)| indexed.contains(&it.0));
    arrays.truncate(MAX_ARRAYS);
    let (lifetimes, mut found) = (Lifetimes::new(function), Vec::<(Value, Value)>::new());
    for (position, &(guest, size, align)) in arrays.iter().enumerate() {
        let has_room = |&&(host, room, its_align): &&(Value, u64, u64)| {
            let mut users = found.iter().filter(|it| it.1 == host).map(|it| it.0).chain([host]);
            size <= room
                && align <= its_align
                && found.iter().all(|it| it.0 != host)
                && users.all(|it| lifetimes.are_disjoint(it, guest))
        };
        let host = arrays[..position].iter().find(has_room);
        found.extend(host.map(|it| (guest, it.0)));
    }
    found
}
