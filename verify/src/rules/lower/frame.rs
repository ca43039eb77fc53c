//! Where the source's allocas and `byval` parameters lie, among the target's arrays.
//!
//! The source may put them anywhere that is large enough, aligned and its own while it lives. So the layout is a guess that need not
//! be trusted, once those three are checked.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{Escapes, ModuleEffects, Root, underlying_object};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::Domain;
use veriptx_ir::{AddrSpace, Bits, CastOp, Function, Inst, Module, Op, Type, Value};
use veriptx_syntax::ptx;

use super::data::{Data, Lane};
use super::lifetimes::Lifetimes;
use super::origins::Origin;
use super::trace::{Access, Place};
use crate::Failure;
use crate::certificate::lowering::Certificate;
use crate::term::{Term, Terms};
use crate::verdict::Outcome;

pub(super) const MAX_PARAM_BYTES: u64 = 1 << 16;
/// ptxas keeps 32 bits of a size.
const MAX_FRAME_BYTES: u64 = 1 << 31;
const NO_ROOM: &str = "the arrays in local memory do not hold the allocas, in order";

/// Where a `byval` parameter arrives.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub address: Term,
    pub space: AddrSpace,
    pub size: u64,
    pub align: u64,
}

impl Arrival {
    pub fn place(self) -> Place {
        let (address, origin) = (Lane::of(self.address), Origin::within(self.space));
        Place { address, origin, align: self.align, is_uniform: false }
    }
}

/// Addresses are generic.
#[derive(Default)]
pub(super) struct Frame {
    pub source: FxHashMap<Value, Term>,
    pub target: FxHashMap<Value, Term>,
    /// The space of each `byval` parameter of the source.
    pub homes: FxHashMap<Value, AddrSpace>,
    /// The parameters that the source starts by copying, in order.
    pub copies: Vec<(Value, Arrival)>,
    /// Those that nothing writes, each as a read of all of it. PTX with no certificate may make that anywhere.
    pub constants: Vec<Access>,
    /// Whether some allocas have the same bytes, in turn.
    pub is_reused: bool,
}

#[derive(Clone, Copy)]
struct Object {
    value: Value,
    size: u64,
    align: u64,
}

/// The allocas that are made once, with a constant size. Any other is an event, as is one of the target that
/// follows a call, since `stackrestore` may free it.
fn fixed_allocas(module: &Module, function: &Function, is_source: bool) -> Vec<Object> {
    let object = |&inst: &Inst| {
        let Op::Alloca { element, count, align } = &function[inst].op else { return None };
        let size =
            module.layout.alloc_size(element).checked_mul(function.as_int(*count).and_then(Bits::to_u64)?)?;
        (!ptx::is_param_array(&function[inst])).then_some(Object { value: inst.into(), size, align: *align })
    };
    let is_before_save = |inst: &&Inst| is_source || function[**inst].op.as_call().is_none();
    function[function.entry()].insts.iter().take_while(is_before_save).filter_map(object).collect()
}

fn byval(module: &Module, function: &Function, index: usize) -> Option<Object> {
    let attributes = function.attributes.param(index);
    let ty = attributes.typed("byval")?;
    let align = attributes.int("align").unwrap_or_else(|| module.layout.align(ty));
    Some(Object { value: Value::Param(index as u32), size: module.layout.alloc_size(ty), align })
}

pub(super) fn aligned(t: &Terms, unknown: impl FnOnce(u32) -> Term, width: u32, align: u64) -> Term {
    match align.trailing_zeros().min(width - 1) {
        0 => unknown(width),
        zeros => t.concat(unknown(width - zeros), t.int(zeros, 0)),
    }
}

/// Whether nothing writes a parameter, so that a kernel's may stay where nothing can.
fn is_only_read(module: &Module, function: &Function, escapes: &Escapes, index: u32) -> bool {
    let root = Root::Param(index);
    let only_reads = |op: &Op, position| match (op, op.intrinsic()) {
        (_, Some(Kind::Memcpy | Kind::Memmove)) => position == 1,
        (Op::Call(call), _) => !ModuleEffects::argument(module, call, position).writes(),
        _ => op.access().is_none() || matches!(op, Op::Load { .. }),
    };
    let is_harmless = |op: &Op| {
        let mut operands = op.operands().into_iter().enumerate();
        operands.all(|(position, &it)| {
            only_reads(op, position) || escapes.root(function, it) != Some(root.clone())
        })
    };
    (function.is_kernel() && function.attributes.param(index as usize).text("nvvm.grid_constant").is_some())
        || (!escapes.has_escaped(&root) && function.insts().all(|inst| is_harmless(&function[inst].op)))
}

/// Whether the first thing that the target stores in `array` is loaded from `param`.
fn starts_as_copy(function: &Function, array: Value, param: Value) -> bool {
    let stored = function[function.entry()].insts.iter().find_map(|&inst| match function[inst].op {
        Op::Store { value, pointer, .. } if underlying_object(function, pointer) == array => Some(value),
        _ => None,
    });
    let source = |&value: &Value| match *function.definition(value)? {
        Op::InsertElement { element, .. } => Some(element),
        ref op => op.operands().first().map(|it| **it),
    };
    std::iter::successors(stored, source).take(8).any(|value| value == param)
}

impl Frame {
    pub fn new(
        t: &Terms,
        modules: [&Module; 2],
        [source, target]: [&Function; 2],
        certificate: &Certificate,
    ) -> Outcome<Self> {
        let mut this = Self::default();
        let address = |object: Object| aligned(t, |width| t.unknown(width), 64, object.align);
        let (all, arrays) =
            (fixed_allocas(modules[0], source, true), fixed_allocas(modules[1], target, false));
        let host_of =
            |it: &Object| certificate.guests.iter().find(|pair| pair.0 == it.value).map(|pair| pair.1);
        let (guests, allocas): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| host_of(it).is_some());
        // A kernel's parameters have addresses of 32 bits in their own space. So has the stack, if the IR says so.
        let address_in = |space, object: Object| {
            let is_short = space == AddrSpace::PARAM || modules[0].layout.pointer_width(space) == 32;
            if !is_short || object.align > MAX_PARAM_BYTES {
                return address(object);
            }
            // It is the generic address that is aligned, and the window may be less so.
            let zeros = aligned(t, |width| t.unknown(width), 32, object.align);
            let window = t.extract(t.window(space), 0, 32);
            let skew = t.and(t.sub(t.int(32, 0), window), t.int(32, object.align - 1));
            let is_skewed = space == AddrSpace::PARAM && object.align > 16;
            t.to_generic(if is_skewed { t.add(zeros, skew) } else { zeros }, space)
        };
        this.target.extend(arrays.iter().map(|&array| (array.value, address_in(AddrSpace::LOCAL, array))));

        let (mut objects, escapes) = (Vec::new(), LazyCell::new(|| Escapes::new(modules[0], source)));
        for index in 0..source.signature.params.len() {
            let Some(old) = byval(modules[0], source, index) else { continue };
            let new = byval(modules[1], target, index).filter(|new| new.size == old.size.max(1));
            let new = new.ok_or_else(|| Failure::unknown(format!("parameter {index} has another size")))?;
            if old.size > MAX_PARAM_BYTES {
                return Err(Failure::unknown("there is no model of a parameter of more than 64 KiB"));
            }
            let space = if source.is_kernel() { AddrSpace::PARAM } else { AddrSpace::LOCAL };
            let arrival =
                Arrival { address: address_in(space, new), space, size: old.size, align: new.align };
            this.target.insert(new.value, arrival.address);

            let may_stay = new.align >= old.align
                && (!source.is_kernel() || is_only_read(modules[0], source, &escapes, index as u32));
            let has_room = arrays.len() > objects.len() + allocas.len();
            let is_copied = match &certificate.frame[..] {
                [] => has_room && starts_as_copy(target, arrays[objects.len()].value, new.value),
                stated => stated.iter().any(|it| it.0 == old.value),
            };
            let is_written =
                || may_stay && !is_copied && !is_only_read(modules[0], source, &escapes, index as u32);
            if certificate.labels.is_empty() && !is_written() {
                let data = Data::unknown(t, 8 * old.size, 32);
                this.constants.push(Access::plain_read(arrival.place(), data));
            }
            if may_stay && !is_copied {
                this.source.insert(old.value, arrival.address);
                this.homes.insert(old.value, space);
            } else if source.is_kernel()
                && source.attributes.param(index).text("nvvm.grid_constant").is_some()
            {
                return Err(Failure::unknown(format!(
                    "parameter {index} is `grid_constant`, and is copied or less aligned"
                )));
            } else {
                objects.push(old);
                this.copies.push((old.value, arrival));
                this.homes.insert(old.value, AddrSpace::LOCAL);
            }
        }
        let stacked = source
            .insts()
            .filter(|&it| matches!(source[it].op, Op::Alloca { .. }))
            .map(|it| (it.into(), AddrSpace::LOCAL));
        let is_at_home = |(value, home)| [Type::PTR, Type::Ptr(home)].contains(source.type_of(value));
        if !stacked.chain(this.homes.clone()).all(is_at_home) {
            return Err(Failure::unknown(
                "the type of an alloca or of a `byval` parameter names another space than it is in",
            ));
        }
        // A device function's `.param` is its stack, and not the space of its kernel's parameters.
        let is_foreign = |&&value: &&Value| {
            source.type_of(value).scalar().address_space() == Some(AddrSpace::PARAM)
                && !this.homes.contains_key(&underlying_object(source, value))
        };
        let needs_space = |op: &&Op| {
            op.access().is_some()
                || matches!(op, Op::Cast { op: CastOp::AddrSpaceCast, .. })
                || matches!(op.intrinsic(), Some(Kind::Memcpy | Kind::Memmove | Kind::Memset))
        };
        let mut ops = source.insts().map(|inst| &source[inst].op).filter(needs_space);
        if !source.is_kernel() && ops.any(|op| op.operands().iter().any(is_foreign)) {
            return Err(Failure::unknown(
                "there is no model of an `addrspace(101)` pointer in a device function, other than to its own parameter",
            ));
        }
        // The target has chosen where each parameter is, so the source may not name another space for it.
        let is_misnamed = |inst: Inst| {
            let Op::Cast { op: CastOp::AddrSpaceCast, value } = source[inst].op else { return false };
            let space = source[inst].ty.scalar().address_space();
            let may_be = |param| match escapes.root(source, value) {
                Some(root) => root == param,
                None => escapes.has_escaped(&param),
            };
            matches!(space, Some(AddrSpace::LOCAL | AddrSpace::PARAM))
                && (0..).zip(source.params()).any(|(index, param)| {
                    this.homes.get(&param).is_some_and(|&it| Some(it) != space) && may_be(Root::Param(index))
                })
        };
        if source.is_kernel() && source.insts().any(is_misnamed) {
            return Err(Failure::unknown(
                "a `byval` parameter is cast to another space than the PTX has it in",
            ));
        }
        if arrays.iter().map(|it| u128::from(it.size) + u128::from(it.align)).sum::<u128>()
            > MAX_FRAME_BYTES.into()
        {
            return Err(Failure::unknown("there is no model of 2 GiB or more of local memory"));
        }
        objects.extend(&allocas);
        match (&certificate.frame[..], &arrays[..]) {
            (stated @ [_, ..], &[array]) => this.place_as_stated(t, source, &objects, array, stated),
            _ => this.place(t, &objects, &arrays),
        }?;
        let lifetimes = LazyCell::new(|| Lifetimes::new(source));
        for (position, guest) in guests.iter().enumerate() {
            let earlier = guests[..position].iter().filter(|it| host_of(it) == host_of(guest));
            let host = allocas
                .iter()
                .find(|it| Some(it.value) == host_of(guest))
                .ok_or_else(|| Failure::unknown(NO_ROOM))?;
            let fits = guest.size <= host.size && guest.align <= host.align && certificate.frame.is_empty();
            if !fits || !earlier.chain([host]).all(|it| lifetimes.are_disjoint(it.value, guest.value)) {
                return Err(Failure::unknown(NO_ROOM));
            }
            this.source.insert(guest.value, this.source[&host.value]);
            this.is_reused = true;
        }
        Ok(this)
    }

    /// The parameter that nothing writes and that has the `size` bytes at `address`, and their offset in it.
    pub fn constant_at(&self, t: &Terms, address: Term, size: u64) -> Option<(&Access, u64)> {
        let found = self.constants.iter().find_map(|it| Some((it, it.offset_of(t, address)?)));
        found.filter(|(it, offset)| size <= it.size() - offset)
    }

    fn place_as_stated(
        &mut self,
        t: &Terms,
        source: &Function,
        objects: &[Object],
        array: Object,
        stated: &[(Value, u64)],
    ) -> Outcome {
        let offset = |object: &Object| stated.iter().find(|it| it.0 == object.value).map(|it| it.1);
        let mut places = Vec::from_iter(objects.iter().map(|it| (offset(it), it)));
        places.sort_by_key(|it| (it.0, it.1.size));
        // Those that reach past the start of the object in hand, with their ends.
        let (mut below, lifetimes) = (Vec::<(Value, u64)>::new(), Lifetimes::new(source));
        for (offset, object) in places {
            let fits = |&it: &u64| {
                let is_aligned = it.is_multiple_of(object.align) && object.align <= array.align;
                is_aligned && it.saturating_add(object.size) <= array.size
            };
            let offset = offset.filter(fits).ok_or_else(|| Failure::unknown(NO_ROOM))?;
            below.retain(|it| it.1 > offset);
            if !below.iter().all(|it| lifetimes.are_disjoint(it.0, object.value)) {
                return Err(Failure::unknown(NO_ROOM));
            }
            self.is_reused |= !below.is_empty();
            below.push((object.value, offset + object.size));
            self.source.insert(object.value, t.add(self.target[&array.value], t.int(64, offset)));
        }
        Ok(())
    }

    /// Gives each object an array, or packs them all into the only one.
    fn place(&mut self, t: &Terms, objects: &[Object], arrays: &[Object]) -> Outcome {
        let (is_packed, mut end) = (arrays.len() == 1, 0u64);
        for (index, object) in objects.iter().enumerate() {
            let offset = if is_packed { end.checked_next_multiple_of(object.align) } else { Some(0) };
            let place =
                offset.zip(arrays.get(if is_packed { 0 } else { index })).filter(|(offset, array)| {
                    end = offset.saturating_add(object.size);
                    end <= array.size && object.align <= array.align
                });
            let Some((offset, array)) = place else {
                return Err(Failure::unknown(NO_ROOM));
            };
            self.source.insert(object.value, t.add(self.target[&array.value], t.int(64, offset)));
        }
        Ok(())
    }
}
