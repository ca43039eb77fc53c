//! Loads, stores, atomics and fences.

use veriptx_ir::ssa::Register;
use veriptx_ir::{Access, AddrSpace, AtomicOp, Atomicity, Bits, Op, Ordering, Scope, Type, Value};

use super::{Instruction, is_among, primitives};
use crate::ptx::body::Body;
use crate::ptx::syntax::Operand;
use crate::ptx::types::{Class, Scalar, state_space, vector_len};
use crate::ptx::{Result, debug};

const MOVED: &str = "b8 b16 b32 b64 b128 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64";

fn ordering(word: &str) -> Option<Ordering> {
    Some(match word {
        "relaxed" => Ordering::Relaxed,
        "acquire" => Ordering::Acquire,
        "release" => Ordering::Release,
        "acq_rel" => Ordering::AcqRel,
        "sc" => Ordering::SeqCst,
        _ => return None,
    })
}

fn scope(word: &str) -> Option<Scope> {
    Some(match word {
        "cta" => Scope::Block,
        "cluster" => Scope::Cluster,
        "gpu" => Scope::Device,
        "sys" => Scope::System,
        _ => return None,
    })
}

fn is_cache_hint(word: &str) -> bool {
    let level = word.strip_prefix("L1::").or_else(|| word.strip_prefix("L2::"));
    level.map_or(is_among(word, "ca cg cs lu cv wb wt"), |hint| {
        is_among(hint, "evict_normal evict_unchanged evict_first evict_last no_allocate 64B 128B 256B")
    })
}

/// What the modifiers of every access say.
struct Shape {
    space: AddrSpace,
    ty: Scalar,
    len: u32,
}

impl Shape {
    /// Drops the cache hints, and the operand that one of them adds.
    fn new(body: &Body, i: &mut Instruction, types: &str) -> Result<Self> {
        i.modifiers.retain(|word| !is_cache_hint(word));
        if i.has("L2::cache_hint") {
            ensure!(!body.is_for_proof(), "ptxas makes the policy a part of the access");
            i.operands = i.operands.split_last().map_or(&[], |(_, rest)| rest);
        }
        let space = i.take(state_space).unwrap_or(AddrSpace::GENERIC);
        let shape = Self { space, ty: i.ty(types)?, len: i.take(vector_len).unwrap_or(1) };
        i.require(shape.width() <= 256)?;
        Ok(shape)
    }

    fn width(&self) -> u32 {
        self.ty.width * self.len
    }

    /// Of `ld` or `st`, whose one ordering other than relaxed is `strong`.
    fn access(&self, body: &Body, i: &mut Instruction, strong: &str) -> Result<Access> {
        let manner = i.any_of("weak volatile relaxed").or_else(|| i.any_of(strong));
        let atomic = match manner.and_then(ordering) {
            Some(ordering) => Some(Atomicity { ordering, scope: i.take(scope).ok_or_else(|| i.unknown())? }),
            None => None,
        };
        ensure!(atomic.is_none() || self.width() <= 128, "an atomic access has 128 bits at most");
        ensure!(
            atomic.is_none() || self.len == 1 || !body.is_for_proof(),
            "a vector is not atomic as a whole"
        );
        let volatile = manner == Some("volatile") || (manner == Some("relaxed") && i.has("mmio"));
        ensure!(
            !(manner == Some("volatile") && self.ty.width == 128 && body.is_for_proof()),
            "this is one access, and a volatile `i128` may be two"
        );
        Ok(Access { align: (self.width() / 8).into(), volatile, atomic })
    }

    /// An atomic vector is one integer.
    fn in_memory(&self, access: &Access) -> Type {
        match self.len > 1 && access.atomic.is_none() {
            true => Type::vector(self.len.into(), Type::Int(self.ty.width)),
            false => Type::Int(self.width()),
        }
    }

    fn scalar_param(&self, body: &mut Body, address: &Operand) -> Result<Option<(Register, u32)>> {
        if self.space == AddrSpace::PARAM { body.scalar_param(address, self.width()) } else { Ok(None) }
    }
}

/// `ld` and `ldu`.
pub fn load(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let is_kernel = body.code.function().is_kernel();
    ensure!(
        is_kernel || !i.modifiers.contains(&"param::entry"),
        "this reads the parameters of whichever kernel is running"
    );
    let shape = Shape::new(body, i, MOVED)?;
    let (access, [to, address]) = (shape.access(body, i, "acquire")?, i.operands()?);
    body.note_param_load(address);
    let is_read_only = i.opcode == "ldu" || (shape.space == AddrSpace::GLOBAL && i.has("nc"));
    let whole = if let Some((register, low)) = shape.scalar_param(body, address)? {
        let param = body.get(register);
        body.code.field(param, low, shape.width())
    } else {
        let pointer = body.address(address, shape.space)?;
        let mut data = body.code.data(Op::Load { pointer, access }, shape.in_memory(&access));
        // A load that uses no byte would have nothing to show that its address is good.
        let unused = body.unused_bytes.take_if(|it| it.trailing_ones() < shape.width() / 8);
        data.metadata.0.extend(unused.map(debug::unused_bytes));
        if is_read_only {
            data.metadata.0.push(debug::invariant_load());
            data.metadata.0.extend((i.opcode == "ldu").then(debug::uniform_load));
        }
        body.code.append(data)
    };
    let b = &body.code;
    let element = |index| Op::ExtractElement { vector: whole, index: b.int(32, index) };
    let lanes = match b.type_of(whole) {
        Type::Vector(_) => {
            (0..shape.len.into()).map(|index| b.emit(element(index), Type::Int(shape.ty.width))).collect()
        }
        _ => b.split(whole, shape.len),
    };
    body.write_lanes(to, shape.ty, &lanes)
}

pub fn store(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let may_fill = matches!(i.modifiers[..], ["local", "wb", "b32"] | ["local", "wb", "v2" | "v4", "b32"]);
    let shape = Shape::new(body, i, MOVED)?;
    i.require(shape.space != AddrSpace::CONSTANT)?;
    let (access, [address, from]) = (shape.access(body, i, "release")?, i.operands()?);
    // From a wider register, some versions of ptxas convert the number.
    if shape.ty.is_float() {
        body.check_lanes(from, shape.ty)?;
    }
    let lanes = body.read_lanes(from, shape.ty, shape.len as usize)?;
    if may_fill && body.fill_array(address, &lanes, (shape.width() / 8).into()).is_some() {
        return Ok(());
    }
    body.note_param_store(address, (shape.width() / 8).into());
    if let Some((register, low)) = shape.scalar_param(body, address)? {
        let (mut value, width) = (body.code.join(&lanes), body.registers.width(register));
        if shape.width() < width {
            let (old, b) = (body.get(register), &body.code);
            let kept = b.and(old, b.not(b.bits(Bits::low_mask(width, shape.width()).shl(low))));
            value = b.or(kept, b.shl(b.resize(value, width, false), i64::from(low)));
        }
        body.set(register, value);
        return Ok(());
    }
    let (pointer, b) = (body.address(address, shape.space)?, &body.code);
    let value = match shape.in_memory(&access) {
        ty @ Type::Vector(_) => {
            lanes.into_iter().zip(0..).fold(b.undef(ty.clone()), |vector, (element, index)| {
                b.emit(Op::InsertElement { vector, element, index: b.int(32, index) }, ty.clone())
            })
        }
        _ => b.join(&lanes),
    };
    b.emit(Op::Store { value, pointer, access }, Type::Void);
    Ok(())
}

fn atomic_op(name: &str, class: Class) -> Option<AtomicOp> {
    Some(match (name, class) {
        ("and", Class::Untyped) => AtomicOp::And,
        ("or", Class::Untyped) => AtomicOp::Or,
        ("xor", Class::Untyped) => AtomicOp::Xor,
        ("exch", Class::Untyped) => AtomicOp::Xchg,
        ("add", Class::Unsigned | Class::Signed) => AtomicOp::Add,
        ("inc", Class::Unsigned) => AtomicOp::UIncWrap,
        ("dec", Class::Unsigned) => AtomicOp::UDecWrap,
        ("min", Class::Unsigned) => AtomicOp::UMin,
        ("max", Class::Unsigned) => AtomicOp::UMax,
        ("min", Class::Signed) => AtomicOp::Min,
        ("max", Class::Signed) => AtomicOp::Max,
        ("add", Class::Float(_)) => AtomicOp::FAdd,
        ("min", Class::Float(_)) => AtomicOp::FMin,
        ("max", Class::Float(_)) => AtomicOp::FMax,
        _ => return None,
    })
}

/// `atom` and `red`. Each element of a vector is an atomic operation of its own.
pub fn atomic(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let Shape { space, ty, len } =
        Shape::new(body, i, "b16 b32 b64 b128 u32 u64 s32 s64 f32 f64 f16 f16x2 bf16 bf16x2")?;
    i.require(!matches!(space, AddrSpace::CONSTANT | AddrSpace::LOCAL | AddrSpace::PARAM))?;
    // A reduction does not acquire, even before a fence, and the elements of a vector are in no order.
    let is_reduction = i.opcode == "red" || matches!(i.operands.first(), Some(Operand::Sink));
    ensure!(
        !(body.is_for_proof() && (is_reduction || len * ty.lanes > 1)),
        "this is weaker than `atomicrmw`"
    );
    let keeps_denormals = i.has("noftz");
    i.require((len == 1 || ty.is_float()) && keeps_denormals == (ty.is_float() && ty.lane().width == 16))?;
    let ordering =
        i.any_of("relaxed acquire release acq_rel").and_then(ordering).unwrap_or(Ordering::Relaxed);
    let atomic = Some(Atomicity { ordering, scope: i.take(scope).unwrap_or(Scope::Device) });
    let access = Access { atomic, ..Access::plain(ty.bytes()) };

    if i.opcode == "atom" && ty.class == Class::Untyped && i.has("cas") {
        let [to, address, expected, new] = i.operands()?;
        let (pointer, expected, new) =
            (body.address(address, space)?, body.read(expected, ty)?, body.read(new, ty)?);
        let failure = if ordering.acquires() { Ordering::Acquire } else { Ordering::Relaxed };
        let exchange = Op::CmpXchg { pointer, expected, new, access, failure, weak: false };
        let outcome = body.code.emit(exchange, Type::tuple(vec![ty.to_type(), Type::BOOL]));
        return body.write(to, body.code.member(outcome, 0, ty.to_type()));
    }
    let op = i.take(|name| atomic_op(name, ty.class)).ok_or_else(|| i.unknown())?;
    let (to, address, from) = match i.opcode {
        "atom" => i.operands().map(|[to, address, from]| (Some(to), address, from))?,
        _ => i.operands().map(|[address, from]| (None, address, from))?,
    };
    let (base, lanes) = (body.address(address, space)?, body.read_lanes(from, ty, len as usize)?);
    let b = &body.code;
    let update = |(bits, index): (Value, u64)| {
        let (pointer, value) = (body.advance(base, index * ty.bytes()), b.bitcast(bits, ty.to_type()));
        // The whole vector must be aligned.
        let access = Access { align: access.align * if index == 0 { len.into() } else { 1 }, ..access };
        b.bitcast(b.emit(Op::AtomicRmw { op, pointer, value, access }, ty.to_type()), Type::Int(ty.width))
    };
    let old: Vec<_> = lanes.into_iter().zip(0..).map(update).collect();
    match to {
        None | Some(Operand::Sink) => Ok(()),
        Some(to) => body.write_lanes(to, ty, &old),
    }
}

/// `fence` and `membar`. The fences between proxies are primitives.
pub fn fence(body: &mut Body, i: &mut Instruction) -> Result<()> {
    if i.mentions("proxy mbarrier_init") {
        return primitives::translate(body, i);
    }
    let [] = i.operands()?;
    let (ordering, scope) = match i.opcode {
        "membar" => (Ordering::SeqCst, scope(i.one_of("cta gl sys")?).unwrap_or(Scope::Device)),
        _ => (
            i.any_of("sc acq_rel acquire release").and_then(ordering).unwrap_or(Ordering::AcqRel),
            i.take(scope).ok_or_else(|| i.unknown())?,
        ),
    };
    body.code.emit(Op::Fence(Atomicity { ordering, scope }), Type::Void);
    Ok(())
}

/// `prefetch` and `prefetchu` do nothing, and what `createpolicy` gives is opaque. A proof matches that by its text.
pub fn cache_hint(body: &mut Body, i: &mut Instruction) -> Result<()> {
    if let ("prefetch", ["local", "L1"], [address]) = (i.opcode, &i.modifiers[..], i.operands) {
        body.pin_array(address);
    }
    let known = "global local L1 L2 fractional range b64";
    i.modifiers.retain(|word| !is_cache_hint(word) && !is_among(word, known));
    match (i.opcode, i.operands) {
        ("createpolicy", [policy, ..]) if !body.is_for_proof() => {
            body.write(policy, body.code.unspecified(64))
        }
        ("prefetch" | "prefetchu", [Operand::Address(..)]) => Ok(()),
        _ => Err(i.miscounted(1)),
    }
}
