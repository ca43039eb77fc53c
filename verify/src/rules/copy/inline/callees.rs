//! Which calls mean the same as their callee's body in their place.
//!
//! The promises of the call and of the callee's header are left out, which only takes undefined behaviour away.
//! An instance of a convergent operation is named by its call chain too, so each keeps an instance of its own.

use std::rc::Rc;

use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::{Cfg, Cycles, ModuleEffects, underlying_object};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{
    AddrSpace, Attribute, Attributes, Block, Call, Callee, Function, Inst, Module, Op, Symbol, Type, Value,
};

use crate::rules::copy::always_progresses;
use crate::unmodelled;

type Refusal = &'static str;

/// A function that may be inlined.
pub struct Body<'m> {
    pub function: &'m Function,
    /// The blocks that are in its own loops.
    pub looping: EntitySet<Block>,
    /// The allocas that a marker of its own brings to life.
    pub started: EntitySet<Inst>,
    /// Whether it is allowed to run for ever, in a loop or by recursion.
    pub may_spin: bool,
    /// Whether it has a convergent operation on a way that does not return.
    meets_for_good: bool,
}

/// What is known of the functions of a module as callees.
pub struct Callees<'m> {
    module: &'m Module,
    effects: &'m ModuleEffects,
    bodies: FxHashMap<&'m Symbol, Result<Rc<Body<'m>>, Refusal>>,
}

fn ensure(holds: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// The attributes that change what the instructions of a function mean.
fn modes(function: &Function) -> Vec<&Attribute> {
    let is_mode = |attribute: &&Attribute| match attribute {
        Attribute::Text(key, value) => {
            (key.contains("fp-math") || key.contains("ftz") || key.starts_with("no-builtin"))
                && !["ieee", "ieee,ieee", "false"].contains(&value.as_str())
        }
        Attribute::Flag(name) | Attribute::Other(name, _) => {
            ["strictfp", "null_pointer_is_valid", "denormal_fpenv", "naked"].contains(&name.as_str())
        }
        _ => false,
    };
    function.attributes.function.iter().filter(is_mode).collect()
}

/// For `float`, `ieee` is not nothing: it overrides the mode of all types.
fn float_mode(function: &Function) -> Option<&str> {
    let set = &function.attributes.function;
    set.text("denormal-fp-math-f32")
        .or(set.text("denormal-fp-math"))
        .filter(|it| !["ieee", "ieee,ieee"].contains(it))
}

/// Whether `function`, or one that it may call, has an `!invariant.load` that could be of the stack.
fn may_hold_stack_invariant(module: &Module, function: &Function) -> bool {
    let (mut seen, mut pending, mut has_all) = (FxHashSet::default(), vec![function], false);
    while let Some(function) = pending.pop() {
        if function.verbatim.as_ref().is_some_and(|it| it.text.contains("!invariant.load")) {
            return true;
        }
        for data in function.insts().map(|inst| &function[inst]) {
            let space = data.op.access().and_then(|(&pointer, _)| function.type_of(pointer).address_space());
            // A tag's fourth operand says that the memory is constant.
            let flag =
                data.metadata.get("tbaa").and_then(|it| module.node(it)?.operands().skip(3).last()?.as_int());
            if (data.metadata.get("invariant.load").is_some() || flag.is_some_and(|it| !it.is_zero()))
                && space.is_none_or(|it| it.may_overlap(AddrSpace::LOCAL))
            {
                return true;
            }
            let Some(callee) = data.op.as_call().map(|call| &call.callee) else { continue };
            if callee.intrinsic().is_some() || matches!(callee, Callee::Asm(_)) {
                continue;
            }
            let body = callee.name().and_then(|name| module.functions.get(name));
            match body.filter(|it| it.has_body() && it.verbatim.is_none() && !it.linkage.is_replaceable()) {
                Some(body) => pending.extend(seen.insert(&body.name).then_some(body)),
                // Code that is not here may call back any function that is.
                None if !std::mem::replace(&mut has_all, true) => pending
                    .extend(module.functions.values().filter(|it| !it.is_kernel() && seen.insert(&it.name))),
                None => {}
            }
        }
    }
    false
}

/// The blocks of `function` that are in a loop.
pub fn looping_blocks(cfg: &Cfg) -> EntitySet<Block> {
    let (cycles, mut found) = (Cycles::new(cfg), EntitySet::new());
    found.extend(cfg.reverse_postorder().iter().copied().filter(|&it| cycles.innermost(it).is_some()));
    found
}

impl<'m> Callees<'m> {
    pub fn new(module: &'m Module, effects: &'m ModuleEffects) -> Self {
        Self { module, effects, bodies: FxHashMap::default() }
    }

    /// What may take the place of `call`, or else why nothing may. `repeats` says that it is in a loop of `caller`.
    pub fn body(&mut self, caller: &Function, call: &Call, repeats: bool) -> Result<Rc<Body<'m>>, Refusal> {
        let (module, effects) = (self.module, self.effects);
        let callee = call.callee.name().filter(|_| call.callee.intrinsic().is_none());
        let callee = callee.and_then(|name| module.functions.get(name)).filter(|it| it.has_body());
        let callee = callee.ok_or("its body is not here")?;
        ensure(!callee.linkage.is_replaceable(), "the linker may replace it")?;
        let is_plain = (&call.signature, &call.convention) == (&callee.signature, &callee.convention);
        ensure(is_plain && !callee.is_kernel() && !callee.signature.variadic, "it is not an ordinary call")?;
        for (index, ty) in callee.signature.params.iter().enumerate() {
            let [ours, theirs] = [&call.attributes, &callee.attributes].map(|list| list.param(index));
            let is_odd = |set: &Attributes| set.typed("inalloca").or(set.typed("preallocated")).is_some();
            let is_copy = theirs.typed("byval").is_some();
            let agree = ours.typed("byval") == theirs.typed("byval") && (!is_copy || *ty == Type::PTR);
            // The caller's object need not have the padding after a vector or an odd integer.
            let is_padded = theirs
                .typed("byval")
                .is_some_and(|it| module.layout.store_size(it) != module.layout.alloc_size(it));
            ensure(
                agree && !is_padded && !is_odd(ours) && !is_odd(theirs),
                "an argument is passed in an unusual way",
            )?;
        }
        let (ours, theirs) = (modes(caller), modes(callee));
        let is_alike = ours.len() == theirs.len() && ours.iter().all(|it| theirs.contains(it));
        ensure(
            is_alike && float_mode(caller) == float_mode(callee),
            "its arithmetic or its built-in functions have another mode",
        )?;

        let body = self
            .bodies
            .entry(&callee.name)
            .or_insert_with(|| Body::new(module, effects, callee).map(Rc::new));
        let body = body.clone()?;
        // Such a way would be outside the caller's loop, where threads from different iterations meet.
        ensure(!(repeats && body.meets_for_good), "a convergent operation would leave a loop")?;
        Ok(body)
    }
}

impl<'m> Body<'m> {
    fn new(module: &Module, effects: &ModuleEffects, function: &'m Function) -> Result<Self, Refusal> {
        ensure(unmodelled(module, function).is_none(), "it has something with no model")?;
        // A `byval` copy is born with its contents, but an alloca has to be written.
        let has_copy = function.attributes.params.iter().any(|it| it.typed("byval").is_some());
        ensure(
            !has_copy || !may_hold_stack_invariant(module, function),
            "an argument may be taken as invariant",
        )?;
        let cfg = Cfg::new(function);
        let returns = |block: &Block| matches!(function.terminator(*block), Op::Return { .. });
        let returning: Vec<Block> = cfg.reverse_postorder().iter().copied().filter(returns).collect();
        ensure(!returning.is_empty(), "it never returns")?;
        let mut goes_on = EntitySet::new();
        goes_on.extend(cfg.reachable_before(returning.clone()).into_iter().chain(returning));

        let (looping, started) = (looping_blocks(&cfg), EntitySet::new());
        let may_spin = !looping.is_empty() && !always_progresses(module, function);
        let mut this = Self { function, looping, started, may_spin, meets_for_good: false };
        for (block, inst) in
            function.layout.iter().flat_map(|&block| function[block].insts.iter().map(move |&it| (block, it)))
        {
            let op = &function[inst].op;
            if let Op::Alloca { count, .. } = op {
                ensure(
                    block == function.entry() && function.as_int(*count).is_some(),
                    "it has a dynamic alloca",
                )?;
            }
            if let Op::Call(inner) = op {
                // It may be the only function of a recursion that need not make progress.
                this.may_spin |= !function.attributes.function.has("mustprogress")
                    && inner.callee.intrinsic().is_none()
                    && !matches!(inner.callee, Callee::Asm(_))
                    && !effects.of(module, function, inst).will_return;
                let name = inner.callee.name().map_or("", |name| name.as_str());
                let is_unknown =
                    name.starts_with("llvm.") && !name.starts_with("llvm.nvvm.") && op.intrinsic().is_none();
                let depends_on_frame =
                    is_unknown || name.starts_with("llvm.stacksave") || inner.tail == Some("musttail");
                ensure(!depends_on_frame, "it may depend on having a frame of its own")?;
                let declared = inner.callee.name().and_then(|name| module.functions.get(name));
                let lists = [&inner.attributes].into_iter().chain(declared.map(|it| &it.attributes));
                ensure(
                    !lists.into_iter().any(|it| it.function.has("noduplicate")),
                    "it has a call that may not be copied",
                )?;
                if op.intrinsic() == Some(Kind::LifetimeStart) {
                    // The caller's object would be dead until the marker.
                    let is_borrowed = matches!(underlying_object(function, inner.args[0]), Value::Param(_));
                    ensure(!is_borrowed, "it starts the life of an argument")?;
                    this.started.extend(inner.args[0].as_inst());
                }
            }
            this.meets_for_good |= !goes_on.contains(block)
                && op.intrinsic() != Some(Kind::Exit)
                && effects.of(module, function, inst).convergent;
        }
        Ok(this)
    }
}
