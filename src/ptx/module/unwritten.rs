//! Arrays that a load may find unwritten. If ptxas turned one into registers as it is, it would drop masks.
//!
//! One that ptxas is likely to turn into registers starts as zeros, which then cost nothing. Any other gets a `prefetch`,
//! which keeps it in memory.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::{AddrSpace, Function, Inst, Module, Op, Type, Value};
use veriptx_syntax::ptx;
use veriptx_verify::rules::lower::arrays_read_unwritten;

use super::Certified;
use crate::ptx::code::declared_array;

/// A larger array would not fit in registers.
const MAX_ZEROED_BYTES: u64 = 512;
/// ptxas often makes selects of a variable index into one so small, and otherwise the zeros are few.
const MAX_INDEXED_BYTES: u64 = 64;

/// Adds those lines after the declarations. The proof's own analysis finds the arrays, so that the two agree.
pub fn secure_arrays(source: &Module, ptx: &mut Certified) {
    let text = &ptx.output.text;
    let has_arrays = text.lines().any(|it| declared_array(it).is_some());
    let Some(Ok(module)) = has_arrays.then(|| ptx::parse_for_proof(text)) else { return };
    let (source, certificates) = (LazyCell::new(|| ptx::expand_for_proof(source)), &ptx.certificates);
    let source_of = |function: &Function| {
        let line = function.insts().map(|it| function[it].line).max()?;
        let earlier = certificates.iter().filter(|it| it.1.first_line <= line);
        source.functions.get(earlier.max_by_key(|it| it.1.first_line)?.0)
    };
    let wanted =
        FxHashMap::from_iter(module.definitions().flat_map(|it| remedies(&module, it, || source_of(it))));
    let (mut secured, mut added) = (String::new(), Vec::new());
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        secured += line;
        let Some((zeroed, name)) = wanted.get(&number).zip(declared_array(line)) else { continue };
        for instruction in zeroed.map_or(vec![format!("prefetch.local.L1 [{name}];")], |it| zeros(name, it)) {
            secured += &format!("\t{instruction}\n");
            added.push(number);
        }
    }
    ptx.output.text = secured;
    // A body's claims all come after its declarations, so they move by its own new lines too.
    let mut certificates = Vec::from_iter(ptx.certificates.values_mut());
    certificates.sort_by_key(|it| it.first_line);
    let mut end = u32::MAX;
    for certificate in certificates.into_iter().rev() {
        let shift = added.partition_point(|&it| it < end) as u32;
        end = certificate.first_line;
        certificate.first_line += shift;
    }
}

/// The line that declares each such array, and its size if it is to start as zeros.
fn remedies<'s>(
    module: &Module,
    function: &Function,
    source: impl FnOnce() -> Option<&'s Function>,
) -> Vec<(u32, Option<u64>)> {
    let arrays = arrays_read_unwritten(&module.layout, function, source);
    let limit = if arrays.is_empty() { 0 } else { largest_promoted(function) };
    let remedy = |array: Inst| {
        let Op::Alloca { element, .. } = &function[array].op else { return None };
        let size = module.layout.alloc_size(element);
        (size <= limit && size.is_multiple_of(4)).then_some(size)
    };
    arrays.into_iter().map(|it| (function[it].line, remedy(it))).collect()
}

/// The size up to which ptxas is likely to keep the arrays in registers. That takes accesses by words, and for a large
/// one, addresses that unrolling could make constant.
fn largest_promoted(function: &Function) -> u64 {
    let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
    for inst in function.insts() {
        let (pointer, value) = match function[inst].op {
            Op::Load { pointer, .. } => (pointer, inst.into()),
            Op::Store { pointer, value, .. } => (pointer, value),
            _ => continue,
        };
        if function.type_of(pointer).address_space() == Some(AddrSpace::LOCAL) {
            if *function.type_of(value).scalar() != Type::Int(32) {
                return 0;
            }
            pending.push(pointer);
        }
    }
    while let Some(value) = pending.pop() {
        match function.definition(value) {
            Some(Op::Load { .. } | Op::Call(_)) => return MAX_INDEXED_BYTES,
            Some(op) => pending.extend(op.operands().into_iter().filter(|&&it| seen.insert(it))),
            None if matches!(value, Value::Param(_)) => return MAX_INDEXED_BYTES,
            None => {}
        }
    }
    MAX_ZEROED_BYTES
}

/// `.wb` is the default, and tells the proof that these are no writes of the IR. An array is aligned for the widest.
fn zeros(name: &str, size: u64) -> Vec<String> {
    let (mut lines, mut offset) = (Vec::new(), 0);
    for (bytes, shape, data) in [(16, ".v4", "{0, 0, 0, 0}"), (8, ".v2", "{0, 0}"), (4, "", "0")] {
        while offset + bytes <= size {
            lines.push(format!("st.local.wb{shape}.b32 [{name}+{offset}], {data};"));
            offset += bytes;
        }
    }
    lines
}
