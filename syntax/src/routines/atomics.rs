//! Atomic operations that PTX lacks: loops round a compare-and-swap, and fences where there are no orderings.

use veriptx_ir::analysis::underlying_object;
use veriptx_ir::{Access, AddrSpace, AtomicOp, Atomicity, FloatKind, Op, Ordering, Scope, Type};

use super::{Site, Target};

/// An atomic instruction, on the pointer `%a`, or `%b` for a store.
#[derive(Clone, Copy)]
struct Atomic<'a> {
    op: &'a Op,
    /// Of the value, and of the pointer.
    ty: &'a Type,
    pointer: &'a Type,
    bits: u64,
    access: Access,
    /// As strong as both orderings of a `cmpxchg`.
    ordering: Ordering,
    scope: Scope,
}

pub(super) fn routine(site: &Site, target: Target) -> Option<String> {
    let (op, Target { arch, cuda_atomics, has_system_scope }) = (&site.data.op, target);
    let (&pointer, &access) = op.access()?;
    let Atomicity { ordering, scope } = access.atomic?;
    let (ty, is_update) = match *op {
        Op::Load { .. } => (&site.data.ty, false),
        Op::Store { value, .. } => (site.function.type_of(value), false),
        _ => (site.operand_type(1)?, true),
    };
    let ordering = match (ordering, op) {
        (_, Op::CmpXchg { failure: Ordering::SeqCst, .. }) => Ordering::SeqCst,
        (Ordering::Relaxed, Op::CmpXchg { failure: Ordering::Acquire, .. }) => Ordering::Acquire,
        (Ordering::Release, Op::CmpXchg { failure: Ordering::Acquire, .. }) => Ordering::AcqRel,
        _ => ordering,
    };
    let object = site.function.definition(underlying_object(site.function, pointer));
    let (pointer, bits) = (site.function.type_of(pointer), site.layout.bit_size(ty));
    let is_private = matches!(object, Some(Op::Alloca { .. })) || *pointer == Type::Ptr(AddrSpace::LOCAL);
    let it = Atomic { op, ty, pointer, bits, access, ordering, scope };
    let is_relaxed = !ordering.acquires() && !ordering.releases();
    let is_narrow = bits == 8 || (bits == 16 && arch < 70);
    let needs_loop =
        is_update && (is_narrow || matches!(*op, Op::AtomicRmw { op, .. } if !is_native(op, ty, bits, arch)));
    Some(match () {
        () if is_private => return it.unshared().filter(|_| needs_loop),
        () if !bits.is_power_of_two() || bits < 8 || 8 * access.align < bits => return None,
        () if is_update && cuda_atomics && (ordering, scope) == (Ordering::SeqCst, Scope::System) => {
            Atomic { ordering: Ordering::Relaxed, scope: Scope::Device, ..it }.between("", "")
        }
        // Before sm_70 an access has no ordering.
        () if arch < 70 && !is_relaxed => {
            let fence = |is_needed: bool| if is_needed { it.fence() } else { String::new() };
            Atomic { ordering: Ordering::Relaxed, ..it }
                .between(&fence(ordering.releases()), &fence(ordering.acquires()))
        }
        () if !has_system_scope && is_update && scope == Scope::System => {
            Atomic { scope: Scope::Device, ..it }.between("", "")
        }
        // PTX's `.volatile` is relaxed at system scope. Only global memory has `.mmio`, which says both.
        () if !is_update && is_relaxed && bits <= 64 => {
            let needs_volatile = arch < 70 || (access.volatile && *pointer != Type::Ptr(AddrSpace::GLOBAL));
            return needs_volatile.then(|| it.volatile());
        }
        () if !needs_loop => return None,
        () if ordering == Ordering::SeqCst => {
            Atomic { ordering: Ordering::Acquire, ..it }.between(&it.fence(), "")
        }
        () => it.swap_loop(is_narrow),
    })
}

/// Whether one `atom` does it. `atom.add.f32` flushes denormals, which only `fadd` may, and `f16x2` is
/// atomic only for each half.
fn is_native(op: AtomicOp, ty: &Type, bits: u64, arch: u32) -> bool {
    use AtomicOp::*;
    match (op, ty.float_kind(), ty.lane_count()) {
        (Xchg, ..) => bits >= 32,
        (Add | Sub | And | Or | Xor | Max | Min | UMax | UMin, _, 1) => matches!(bits, 32 | 64),
        (UIncWrap | UDecWrap, _, 1) => bits == 32,
        (FAdd, Some(FloatKind::Single), 1) => true,
        (FAdd | FSub, Some(FloatKind::Double), 1) => arch >= 60,
        (FAdd | FSub, Some(FloatKind::Half), 1) => arch >= 70,
        (FAdd | FSub, Some(FloatKind::BFloat), 1) => arch >= 90,
        _ => false,
    }
}

/// Defines `%new` as what `op` makes of `%old` and `%b`.
fn update(op: AtomicOp, ty: &Type) -> String {
    use AtomicOp::*;
    let call = |name| format!("%new = call {ty} @llvm.{name}({ty} %old, {ty} %b)");
    let test = ty.with_scalar(Type::BOOL);
    let choose = |next, otherwise| {
        format!(
            "%reaches = icmp uge {ty} %old, %b\n%next = {next}\n%new = select {test} %reaches, {otherwise}"
        )
    };
    match op {
        Xchg => format!("%new = bitcast {ty} %b to {ty}"),
        Add | Sub | And | Or | Xor | FAdd | FSub => format!("%new = {op} {ty} %old, %b"),
        Nand => format!("%both = and {ty} %old, %b\n%new = xor {ty} %both, -1"),
        Max => call("smax"),
        Min => call("smin"),
        UMax | UMin => call(op.keyword()),
        USubSat => call("usub.sat"),
        FMax => call("maxnum"),
        FMin => call("minnum"),
        FMaximum => call("maximum"),
        FMinimum => call("minimum"),
        UIncWrap => choose(format!("add {ty} %old, 1"), format!("{ty} 0, {ty} %next")),
        USubCond => choose(format!("sub {ty} %old, %b"), format!("{ty} %next, {ty} %old")),
        // Zero becomes the greatest number, so the least of the two is right for it as well.
        UDecWrap => format!("%less = sub {ty} %old, 1\n%new = call {ty} @llvm.umin({ty} %less, {ty} %b)"),
    }
}

impl Atomic<'_> {
    fn scope(&self) -> String {
        format!("syncscope(\"{}\")", self.scope)
    }

    fn fence(&self) -> String {
        format!("fence {} seq_cst", self.scope())
    }

    fn orderings_of_swap(&self) -> String {
        format!(
            "{} {} {}",
            self.scope(),
            self.ordering,
            if self.ordering.acquires() { "acquire" } else { "monotonic" }
        )
    }

    /// The instruction itself, between two others.
    fn between(&self, before: &str, after: &str) -> String {
        let Self { ty, pointer, ordering, access: Access { align, .. }, .. } = *self;
        let (volatile, scope) = (if self.access.volatile { "volatile" } else { "" }, self.scope());
        let (instruction, result) = match self.op {
            Op::Load { .. } => (
                format!("%r = load atomic {volatile} {ty}, {pointer} %a {scope} {ordering}"),
                format!("{ty} %r"),
            ),
            Op::Store { .. } => {
                (format!("store atomic {volatile} {ty} %a, {pointer} %b {scope} {ordering}"), "void".into())
            }
            Op::AtomicRmw { op, .. } => (
                format!("%r = atomicrmw {volatile} {op} {pointer} %a, {ty} %b {scope} {ordering}"),
                format!("{ty} %r"),
            ),
            _ => (
                format!(
                    "%r = cmpxchg {volatile} {pointer} %a, {ty} %b, {ty} %c {}",
                    self.orderings_of_swap()
                ),
                format!("{{ {ty}, i1 }} %r"),
            ),
        };
        format!("{before}\n{instruction}, align {align}\n{after}\nret {result}")
    }

    /// A load or a store, as one volatile access to an integer.
    fn volatile(&self) -> String {
        let Self { ty, pointer, bits, access: Access { align, .. }, .. } = *self;
        let [to_bits, from_bits] = if ty.holds_pointer() { ["ptrtoint", "inttoptr"] } else { ["bitcast"; 2] };
        match self.op {
            Op::Load { .. } => format!(
                "%bits = load volatile i{bits}, {pointer} %a, align {align}\n%r = {from_bits} i{bits} %bits to {ty}\nret {ty} %r"
            ),
            _ => format!(
                "%bits = {to_bits} {ty} %a to i{bits}\nstore volatile i{bits} %bits, {pointer} %b, align {align}\nret void"
            ),
        }
    }

    /// An `atomicrmw` on memory that no other thread has.
    fn unshared(&self) -> Option<String> {
        let Self { op: &Op::AtomicRmw { op, .. }, ty, pointer, access: Access { align, .. }, .. } = *self
        else {
            return None;
        };
        Some(format!(
            "%old = load {ty}, {pointer} %a, align {align}
             {}
             store {ty} %new, {pointer} %a, align {align}
             ret {ty} %old",
            update(op, ty)
        ))
    }

    /// A relaxed load makes a guess at the old contents, and each swap that fails makes the next. A value that is too
    /// narrow to swap is a field of the aligned word round it.
    fn swap_loop(&self, is_narrow: bool) -> String {
        let Self { ty, pointer, bits, .. } = *self;
        let (word, size) = if is_narrow { (Type::I32, 4) } else { (Type::Int(bits as u32), bits / 8) };
        let setup = match is_narrow {
            true => format!(
                "%address = ptrtoint {pointer} %a to i64
                 %offset = and i64 %address, 3
                 %back = sub i64 0, %offset
                 %word = getelementptr i8, {pointer} %a, i64 %back
                 %byte = trunc i64 %offset to i32
                 %shift = shl i32 %byte, 3
                 %field = shl i32 {}, %shift
                 %others = xor i32 %field, -1",
                (1 << bits) - 1
            ),
            false => format!("%word = bitcast {pointer} %a to {pointer}"),
        };
        // These define `%{name}` as the value in a word, and as the guess with a value put in.
        let take = |name: &str, whole: &str| match is_narrow {
            true => format!(
                "%{name}.low = lshr i32 {whole}, %shift
                 %{name}.bits = trunc i32 %{name}.low to i{bits}
                 %{name} = bitcast i{bits} %{name}.bits to {ty}"
            ),
            false => format!("%{name} = bitcast {word} {whole} to {ty}"),
        };
        let put = |name: &str, value: &str| match is_narrow {
            true => format!(
                "%{name}.bits = bitcast {ty} {value} to i{bits}
                 %{name}.low = zext i{bits} %{name}.bits to i32
                 %{name}.field = shl i32 %{name}.low, %shift
                 %{name}.others = and i32 %guess, %others
                 %{name} = or i32 %{name}.others, %{name}.field"
            ),
            false => format!("%{name} = bitcast {ty} {value} to {word}"),
        };
        let (attempt, expected, failed, result) = match *self.op {
            Op::AtomicRmw { op, .. } => (
                [take("old", "%guess"), update(op, ty), put("wanted", "%new")].join("\n"),
                "%guess",
                format!("%failed = icmp ne {word} %found, %guess"),
                format!("ret {ty} %r"),
            ),
            // Only a change in the other bytes is a reason to try again.
            _ => (
                [put("expected", "%b"), put("wanted", "%c")].join("\n"),
                "%expected",
                "%neighbours = and i32 %found, %others\n%failed = icmp ne i32 %neighbours, %expected.others"
                    .into(),
                format!(
                    "%is_swapped = icmp eq {ty} %r, %b
                     %half = insertvalue {{ {ty}, i1 }} zeroinitializer, {ty} %r, 0
                     %both = insertvalue {{ {ty}, i1 }} %half, i1 %is_swapped, 1
                     ret {{ {ty}, i1 }} %both"
                ),
            ),
        };
        format!(
            "{setup}
             %first = load atomic {word}, {pointer} %word {} monotonic, align {size}
             br label %again
             again:
             %guess = phi {word} [ %first, %entry ], [ %found, %again ]
             {attempt}
             %outcome = cmpxchg {pointer} %word, {word} {expected}, {word} %wanted {}, align {size}
             %found = extractvalue {{ {word}, i1 }} %outcome, 0
             {failed}
             br i1 %failed, label %again, label %done
             done:
             {}
             {result}",
            self.scope(),
            self.orderings_of_swap(),
            take("r", "%found")
        )
    }
}
