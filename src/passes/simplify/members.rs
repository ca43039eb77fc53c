//! Packing and then unpacking an aggregate or a vector. These are not integers, so no e-graph sees them.

use veriptx_ir::{Function, Inst, Op, Value};

/// How many insertions of other members are passed on the way to the right one.
const MAX_STEPS: usize = 4096;

/// The value that was inserted where `inst` extracts.
pub(crate) fn inserted_member(function: &Function, inst: Inst) -> Option<Value> {
    match &function[inst].op {
        Op::ExtractValue { aggregate, path } => field(function, *aggregate, path),
        Op::ExtractElement { vector, index } => lane(function, *vector, *index),
        _ => None,
    }
}

fn field(function: &Function, mut whole: Value, path: &[u32]) -> Option<Value> {
    let mut wanted = path.to_vec();
    for _ in 0..MAX_STEPS {
        (whole, wanted) = match function.definition(whole)? {
            Op::ExtractValue { aggregate, path } => (*aggregate, [&path[..], &wanted].concat()),
            Op::InsertValue { aggregate, member, path } => match wanted.strip_prefix(&path[..]) {
                Some([]) => return Some(*member),
                Some(rest) => (*member, rest.to_vec()),
                None if path.starts_with(&wanted) => return None,
                None => (*aggregate, wanted),
            },
            _ => return None,
        };
    }
    None
}

fn lane(function: &Function, mut whole: Value, wanted: Value) -> Option<Value> {
    let number = |index| function.as_int(index)?.to_u64();
    for _ in 0..MAX_STEPS {
        let &Op::InsertElement { vector, element, index } = function.definition(whole)? else { return None };
        if number(index)? == number(wanted)? {
            return Some(element);
        }
        whole = vector;
    }
    None
}
