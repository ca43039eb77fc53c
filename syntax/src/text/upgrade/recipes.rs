//! The intrinsics that LLVM 22 no longer has in this form, each with what takes its place.

use std::sync::Arc;

use veriptx_ir::intrinsics::{mangle, overloaded_types, type_suffix};
use veriptx_ir::{
    Access, AddrSpace, AtomicOp, Atomicity, Attribute, AttributeList, BinaryOp, Bits, Call, Callee, CastOp,
    Constant, Convention, FloatKind, Function, Inst, InstData, IntPredicate, Metadata, MetadataNode, Op,
    Ordering, Scope, Signature, Type, Value,
};

/// Emits what replaces a call with these arguments. The last instruction stands for the call's result.
pub(super) type Recipe = fn(&mut Builder<'_>, &[Value]);

/// The names after `llvm.` (where a last `*` stands for anything), their signature as in the intrinsic table,
/// and the recipe.
#[rustfmt::skip]
const RECIPES: &[(&[&str], &str, Recipe)] = &[
    (&["ctlz.*"], "I(I)", |b, args| b.count_zeros("ctlz", args[0])),
    (&["cttz.*"], "I(I)", |b, args| b.count_zeros("cttz", args[0])),
    (&["lifetime.start*"], "void(int, ptr)", |b, args| b.lifetime("lifetime.start", args[1])),
    (&["lifetime.end*"], "void(int, ptr)", |b, args| b.lifetime("lifetime.end", args[1])),
    (&["memcpy.*"], "void(ptr, ptr, int, i32, i1)", |b, args| b.transfer("memcpy", args, 2)),
    (&["memmove.*"], "void(ptr, ptr, int, i32, i1)", |b, args| b.transfer("memmove", args, 2)),
    (&["memset.*"], "void(ptr, i8, int, i32, i1)", |b, args| b.transfer("memset", args, 1)),

    (&["nvvm.barrier0"], "void()", |b, _| {
        let barrier = b.int(32, 0);
        b.replace("nvvm.barrier.cta.sync.aligned.all", &[barrier]);
    }),
    (&["nvvm.barrier.n", "nvvm.bar.sync"], "void(i32)", |b, args| b.replace("nvvm.barrier.cta.sync.aligned.all", args)),
    (&["nvvm.barrier"], "void(i32, i32)", |b, args| b.replace("nvvm.barrier.cta.sync.aligned.count", args)),
    (&["nvvm.barrier.sync"], "void(i32)", |b, args| b.replace("nvvm.barrier.cta.sync.all", args)),
    (&["nvvm.barrier.sync.cnt"], "void(i32, i32)", |b, args| b.replace("nvvm.barrier.cta.sync.count", args)),
    (&["nvvm.barrier0.popc"], "i32(i32)", |b, args| b.reduce("popc", args[0], Type::I32)),
    (&["nvvm.barrier0.and"], "i32(i32)", |b, args| b.reduce("and", args[0], Type::BOOL)),
    (&["nvvm.barrier0.or"], "i32(i32)", |b, args| b.reduce("or", args[0], Type::BOOL)),

    // These are libnvvm's forms, which Numba writes.
    (&["nvvm.shfl.sync.i32"], "{i32, i1}(i32, i32, i32, i32, i32)", |b, args| b.by_mode(args, Builder::shuffle)),
    (&["nvvm.vote.sync"], "{i32, i1}(i32, i32, i1)", |b, args| b.by_mode(args, Builder::vote)),
    (&["nvvm.match.all.sync.i32"], "{i32, i1}(i32, i32)", |b, args| b.replace("nvvm.match.all.sync.i32p", args)),
    (&["nvvm.match.all.sync.i64"], "{i32, i1}(i32, i64)", |b, args| b.replace("nvvm.match.all.sync.i64p", args)),

    (&["nvvm.atomic.load.add.f*"], "F(ptr, F)", |b, args| b.atomic(AtomicOp::FAdd, args)),
    (&["nvvm.atomic.load.inc.32*"], "i32(ptr, i32)", |b, args| b.atomic(AtomicOp::UIncWrap, args)),
    (&["nvvm.atomic.load.dec.32*"], "i32(ptr, i32)", |b, args| b.atomic(AtomicOp::UDecWrap, args)),
    (&["nvvm.ldg.global.*"], "T(ptr, i32)", |b, args| b.invariant_load(args[0], args[1])),
    (
        &["nvvm.ptr.gen.to.*", "nvvm.ptr.global.to.gen*", "nvvm.ptr.shared.to.gen*", "nvvm.ptr.local.to.gen*",
          "nvvm.ptr.constant.to.gen*", "nvvm.ptr.param.to.gen*"],
        "ptr(ptr)",
        |b, args| _ = b.cast_pointer(args[0], b.result.clone()),
    ),
    (&["nvvm.bitcast.*"], "_(_)", |b, args| _ = b.cast(CastOp::Bitcast, args[0], b.result.clone())),

    (&["nvvm.rotate.b32", "nvvm.rotate.b64"], "I(I, i32)", |b, args| b.rotate("fshl", args[0], args[1])),
    (&["nvvm.rotate.right.b64"], "i64(i64, i32)", |b, args| b.rotate("fshr", args[0], args[1])),
    (&["nvvm.swap.lo.hi.b64"], "i64(i64)", |b, args| {
        let half = b.int(64, 32);
        b.rotate("fshl", args[0], half);
    }),
    (&["nvvm.clz.i", "nvvm.clz.ll"], "i32(int)", |b, args| b.count_zeros("ctlz", args[0])),
    (&["nvvm.popc.i", "nvvm.popc.ll"], "i32(int)", |b, args| b.count("ctpop", args)),
    (&["nvvm.brev32", "nvvm.brev64"], "I(I)", |b, args| b.replace("bitreverse", args)),
    (&["nvvm.abs.i", "nvvm.abs.ll"], "I(I)", |b, args| b.absolute(args[0])),
    (&["nvvm.max.s", "nvvm.max.i", "nvvm.max.ll"], "I(I, I)", |b, args| b.replace("smax", args)),
    (&["nvvm.min.s", "nvvm.min.i", "nvvm.min.ll"], "I(I, I)", |b, args| b.replace("smin", args)),
    (&["nvvm.max.us", "nvvm.max.ui", "nvvm.max.ull"], "I(I, I)", |b, args| b.replace("umax", args)),
    (&["nvvm.min.us", "nvvm.min.ui", "nvvm.min.ull"], "I(I, I)", |b, args| b.replace("umin", args)),

    (&["nvvm.h2f"], "float(i16)", |b, args| b.replace("convert.from.fp16.f32", args)),
    (&["nvvm.fabs.f", "nvvm.fabs.d"], "F(F)", |b, args| b.overload("nvvm.fabs", args)),
    (&["nvvm.fabs.ftz.f"], "F(F)", |b, args| b.overload("nvvm.fabs.ftz", args)),
    (&["nvvm.ex2.approx.f", "nvvm.ex2.approx.d", "nvvm.ex2.approx.f16x2"], "F(F)", |b, args| {
        b.overload("nvvm.ex2.approx", args);
    }),
    (&["nvvm.ex2.approx.ftz.f"], "F(F)", |b, args| b.overload("nvvm.ex2.approx.ftz", args)),
    (&["nvvm.abs.bf16"], "_(_)", |b, args| b.on_bfloats("nvvm.fabs.bf16", args)),
    (&["nvvm.abs.bf16x2"], "_(_)", |b, args| b.on_bfloats("nvvm.fabs.v2bf16", args)),
    // These once took their bfloats as integers.
    (&["nvvm.neg.*"], "I(I)", |b, args| b.on_bfloats(b.name, args)),
    (&["nvvm.fmax.*", "nvvm.fmin.*"], "I(I, I)", |b, args| b.on_bfloats(b.name, args)),
    (&["nvvm.fma.rn.*"], "I(I, I, I)", |b, args| b.on_bfloats(b.name, args)),
];

/// No intrinsic returns a struct of more fields.
const MOST_RESULTS: u64 = 16;

pub(super) fn find(name: &str, signature: &Signature) -> Option<Recipe> {
    let name = name.strip_prefix("llvm.")?;
    let returns_named = matches!(&signature.result, Type::Struct(record) if record.name.is_some())
        && (1..=MOST_RESULTS).contains(&signature.result.member_count());
    if returns_named && (name.contains(".with.overflow") || name.starts_with("nvvm.")) {
        return Some(|b, args| b.literal_result(args));
    }
    // Before LLVM 21, a copy to the cluster did not end with its `cta_group`.
    let is_to_cluster =
        name.strip_prefix("nvvm.cp.async.bulk.tensor.g2s.").is_some_and(|it| !it.starts_with("cta"));
    if is_to_cluster && signature.params.last() == Some(&Type::BOOL) {
        return Some(|b, args| {
            let no_group = b.int(32, 0);
            b.replace(b.name, &[args, &[no_group]].concat());
        });
    }
    let is_named =
        |pattern: &&str| pattern.strip_suffix('*').map_or(name == *pattern, |stem| name.starts_with(stem));
    let fits =
        |shape| overloaded_types(shape, signature).is_some() && !signature.params.contains(&Type::Metadata);
    RECIPES.iter().find(|(names, shape, _)| names.iter().any(is_named) && fits(shape)).map(|row| row.2)
}

/// Makes the instructions that replace one call.
pub(super) struct Builder<'b> {
    function: &'b mut Function,
    /// The name of the callee, after `llvm.`.
    name: &'b str,
    attributes: &'b AttributeList,
    result: Type,
    made: Vec<Inst>,
}

impl Builder<'_> {
    /// The instructions that take the place of the call `inst`. The last of them is `inst`, rewritten.
    pub fn rewrite(function: &mut Function, inst: Inst, recipe: Recipe) -> Vec<Inst> {
        let old = function[inst].clone();
        // A call that belies its own signature is left for the well-formedness check to report.
        let is_sound =
            |call: &&Call| call.args.iter().map(|&arg| function.type_of(arg)).eq(&call.signature.params);
        let Some(call) = old.op.as_call().filter(is_sound) else { return vec![inst] };
        let name = call.callee.name().and_then(|name| name.strip_prefix("llvm.")).unwrap_or_default();
        let mut builder = Builder {
            function,
            name,
            attributes: &call.attributes,
            result: old.ty.clone(),
            made: Vec::new(),
        };
        recipe(&mut builder, &call.args);

        let mut made = builder.made;
        let location = old.metadata.0.iter().find(|(kind, _)| **kind == *"dbg");
        for &new in &made {
            function[new].line = old.line;
            function[new].metadata.0.extend(location.cloned());
        }
        if let Some(last) = made.last_mut() {
            function[inst] = InstData { name: old.name.clone(), ..function[*last].clone() };
            *last = inst;
        }
        made
    }

    fn emit(&mut self, op: Op, ty: Type) -> Inst {
        let inst = self.function.create_inst(InstData::new(op, ty));
        self.made.push(inst);
        inst
    }

    fn int(&mut self, width: u32, value: u64) -> Value {
        self.function.constant(Constant::int(Bits::new(width, value)))
    }

    fn type_of(&self, value: Value) -> Type {
        self.function.type_of(value).clone()
    }

    fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        self.emit(Op::Cast { op, value }, to).into()
    }

    fn cast_pointer(&mut self, pointer: Value, to: Type) -> Value {
        self.cast(
            if self.type_of(pointer) == to { CastOp::Bitcast } else { CastOp::AddrSpaceCast },
            pointer,
            to,
        )
    }

    /// Truncates or zero-extends, if the types differ.
    fn resize(&mut self, value: Value, to: Type) -> Value {
        if let (Some(bits), &Type::Int(width)) = (self.function.as_int(value), &to) {
            return self.function.constant(Constant::int(bits.resize(width)));
        }
        match self.type_of(value).int_width().cmp(&to.int_width()) {
            std::cmp::Ordering::Less => self.cast(CastOp::ZExt, value, to),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.cast(CastOp::Trunc, value, to),
        }
    }

    fn call(&mut self, name: &str, args: &[Value], result: Type) -> Inst {
        let params = args.iter().map(|&arg| self.type_of(arg)).collect();
        let signature = Arc::new(Signature { result: result.clone(), params, variadic: false });
        let call = Call {
            callee: Callee::named(mangle(&format!("llvm.{name}"), &signature).into()),
            signature,
            args: args.to_vec(),
            metadata_args: Vec::new(),
            attributes: AttributeList::default(),
            convention: Convention::C,
            tail: None,
        };
        self.emit(Op::Call(Box::new(call)), result)
    }

    /// One call that has the result of the old one.
    fn replace(&mut self, name: &str, args: &[Value]) {
        self.call(name, args, self.result.clone());
    }

    fn overload(&mut self, stem: &str, args: &[Value]) {
        self.replace(&format!("{stem}.{}", type_suffix(&self.result)), args);
    }

    /// An intrinsic returns a literal struct, which is copied into the named one that the call expects.
    fn literal_result(&mut self, args: &[Value]) {
        let Type::Struct(record) = self.result.clone() else { return };
        let literal = self.call(self.name, args, Type::tuple(record.fields.clone())).into();
        let mut aggregate = self.function.constant(Constant::poison(self.result.clone()));
        for (index, field) in (0..).zip(&record.fields) {
            let member =
                self.emit(Op::ExtractValue { aggregate: literal, path: vec![index] }, field.clone()).into();
            aggregate = self
                .emit(Op::InsertValue { aggregate, member, path: vec![index] }, self.result.clone())
                .into();
        }
    }

    fn count(&mut self, name: &str, args: &[Value]) {
        let count = self.call(name, args, self.type_of(args[0]));
        self.resize(count.into(), self.result.clone());
    }

    fn count_zeros(&mut self, name: &str, value: Value) {
        let zero_is_poison = self.int(1, 0);
        self.count(name, &[value, zero_is_poison]);
    }

    fn rotate(&mut self, name: &str, value: Value, amount: Value) {
        let amount = self.resize(amount, self.result.clone());
        self.replace(name, &[value, value, amount]);
    }

    fn absolute(&mut self, value: Value) {
        let ty = self.result.clone();
        let zero = self.function.constant(Constant::zero(ty.clone()));
        let negated = self.emit(Op::Binary { op: BinaryOp::Sub, lhs: zero, rhs: value }, ty.clone());
        let test = Op::IntCompare { predicate: IntPredicate::Sge, lhs: value, rhs: zero };
        let condition = self.emit(test, ty.with_scalar(Type::BOOL)).into();
        self.emit(Op::Select { condition, then: value, otherwise: negated.into() }, ty);
    }

    fn on_bfloats(&mut self, name: &str, args: &[Value]) {
        let bfloat = Type::Float(FloatKind::BFloat);
        let ty = if self.name.ends_with("x2") { Type::vector(2, bfloat) } else { bfloat };
        if self.result == ty {
            return self.replace(name, args);
        }
        let args: Vec<_> = args.iter().map(|&arg| self.cast(CastOp::Bitcast, arg, ty.clone())).collect();
        let result = self.call(name, &args, ty);
        self.cast(CastOp::Bitcast, result.into(), self.result.clone());
    }

    /// A barrier that combines a predicate over the block.
    fn reduce(&mut self, operation: &str, value: Value, ty: Type) {
        let zero = self.int(32, 0);
        let predicate =
            self.emit(Op::IntCompare { predicate: IntPredicate::Ne, lhs: value, rhs: zero }, Type::BOOL);
        let name = format!("nvvm.barrier.cta.red.{operation}.aligned.all");
        let combined = self.call(&name, &[zero, predicate.into()], ty);
        self.resize(combined.into(), Type::I32);
    }

    /// An operation whose second argument chooses among four. If that is no constant, the warp does them all.
    fn by_mode(&mut self, args: &[Value], operation: fn(&mut Self, usize, &[Value]) -> Value) {
        let (mode, rest) = (args[1], [&args[..1], &args[2..]].concat());
        if let Some(known @ 0..4) = self.function.as_int(mode).and_then(Bits::to_u64) {
            operation(self, known as usize, &rest);
            return;
        }
        let mut otherwise = operation(self, 0, &rest);
        for other in 1..4 {
            let (then, rhs) = (operation(self, other, &rest), self.int(32, other as u64));
            let test = Op::IntCompare { predicate: IntPredicate::Eq, lhs: mode, rhs };
            let condition = self.emit(test, Type::BOOL).into();
            otherwise = self.emit(Op::Select { condition, then, otherwise }, self.result.clone()).into();
        }
    }

    fn shuffle(&mut self, mode: usize, args: &[Value]) -> Value {
        let name = format!("nvvm.shfl.sync.{}.i32p", ["idx", "up", "down", "bfly"][mode]);
        self.call(&name, args, self.result.clone()).into()
    }

    /// A ballot is the first member of the result, and any other vote the second.
    fn vote(&mut self, mode: usize, args: &[Value]) -> Value {
        let name = format!("nvvm.vote.{}.sync", ["all", "any", "uni", "ballot"][mode]);
        let (index, ty) = if mode == 3 { (0, Type::I32) } else { (1, Type::BOOL) };
        let member = self.call(&name, args, ty).into();
        let aggregate = self.function.constant(Constant::zero(self.result.clone()));
        self.emit(Op::InsertValue { aggregate, member, path: vec![index] }, self.result.clone()).into()
    }

    fn atomic(&mut self, op: AtomicOp, args: &[Value]) {
        let align = self.result.float_kind().map_or(4, |kind| u64::from(kind.width() / 8));
        let atomic = Some(Atomicity { ordering: Ordering::SeqCst, scope: Scope::System });
        let access = Access { atomic, ..Access::plain(align) };
        self.emit(Op::AtomicRmw { op, pointer: args[0], value: args[1], access }, self.result.clone());
    }

    /// An alignment that was passed as an argument, where 0 means none.
    fn alignment(&self, value: Value) -> Option<u64> {
        self.function.as_int(value)?.to_u64().filter(|&align| align != 0)
    }

    fn invariant_load(&mut self, mut pointer: Value, align: Value) {
        let global = Type::Ptr(AddrSpace::GLOBAL);
        if self.type_of(pointer) != global {
            pointer = self.cast_pointer(pointer, global);
        }
        let access = Access::plain(self.alignment(align).unwrap_or(1));
        let load = self.emit(Op::Load { pointer, access }, self.result.clone());
        let empty = MetadataNode { distinct: false, kind: None, fields: Vec::new() };
        self.function[load].metadata.0.push(("invariant.load".into(), Metadata::Inline(Arc::new(empty))));
    }

    /// Moves the alignment from the fourth argument to the first `pointers` ones.
    fn transfer(&mut self, name: &str, args: &[Value], pointers: usize) {
        let mut attributes = self.attributes.clone();
        attributes.params = [0, 1, 2, 4].map(|index| self.attributes.param(index).clone()).into();
        if let Some(align) = self.alignment(args[3]) {
            let align = Attribute::Int("align".into(), align);
            for param in &mut attributes.params[..pointers] {
                *param = param.with(align.clone());
            }
        }
        let inst = self.call(name, &[args[0], args[1], args[2], args[4]], Type::Void);
        if let Op::Call(call) = &mut self.function[inst].op {
            call.attributes = attributes;
        }
    }

    /// A marker now takes an `alloca` itself. As in LLVM, one on anything else is dropped.
    fn lifetime(&mut self, name: &str, pointer: Value) {
        // Unreachable code may cast in a circle.
        const LONGEST_CHAIN: usize = 64;
        let function = &*self.function;
        let is_zero = |&index: &Value| function.as_int(index).is_some_and(Bits::is_zero);
        let uncast = |&pointer: &Value| match function.definition(pointer)? {
            Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, value } => Some(*value),
            Op::Gep { base, indices, .. } if indices.iter().all(is_zero) => Some(*base),
            _ => None,
        };
        let mut chain = std::iter::successors(Some(pointer), uncast).take(LONGEST_CHAIN);
        if let Some(alloca) =
            chain.find(|&value| matches!(function.definition(value), Some(Op::Alloca { .. })))
        {
            self.replace(name, &[alloca]);
        }
    }
}
