//! The attributes that an optimizer infers for a function, where its body plainly keeps them.
//!
//! A callee is taken to keep its own attributes, which its own verdict answers for. That argument goes round a
//! recursion, so it is used only for what a first offence would break.

use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{Cfg, Cycles, Mentions, ModuleEffects, Region, constant_offset};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{
    Attribute, Attributes, Call, Callee, Function, Inst, MemoryAttribute, ModRef, Module, Op, OrderedSet,
    Value,
};

use super::attributes::{Change, Position};
use super::functions::{capturing_uses, is_volatile_at, only_shows_address};
use super::permissions;

/// The most bytes that `initializes` is followed for.
const MAX_INITIALIZED: usize = 4096;

pub(crate) struct Inference<'a> {
    pub module: &'a Module,
    pub effects: &'a ModuleEffects,
    pub mentions: &'a Mentions<'a>,
    pub function: &'a Function,
    /// Whether the source says `mustprogress`.
    pub must_progress: bool,
}

/// Those of the call, and of its callee unless the table speaks for that.
fn attributes_of<'a>(module: &'a Module, call: &'a Call) -> impl Iterator<Item = &'a Attributes> {
    let name = call.callee.name().filter(|name| !name.starts_with("llvm."));
    let callee = name.and_then(|name| module.functions.get(name)).map(|it| &it.attributes.function);
    callee.into_iter().chain([&call.attributes.function])
}

/// What `call` may do to one kind of memory.
pub(super) fn allowed(module: &Module, call: &Call, location: impl Fn(MemoryAttribute) -> ModRef) -> ModRef {
    use Kind::*;
    let none = MemoryAttribute::uniform(ModRef::None);
    let known = call.callee.intrinsic().map(|row| match row.kind {
        Integer(_) | Pure | Register(_) | Expect | Assume | Annotation => none,
        Collective if row.name.contains("mma") => none,
        Memcpy | Memmove | Memset | LifetimeStart | LifetimeEnd => {
            MemoryAttribute { arguments: ModRef::ReadWrite, ..none }
        }
        CollectiveLoad => MemoryAttribute { arguments: ModRef::Read, ..none },
        CollectiveStore => MemoryAttribute { arguments: ModRef::Write, ..none },
        Volatile | Collective => MemoryAttribute { inaccessible: ModRef::ReadWrite, ..none },
        Exit => MemoryAttribute { inaccessible: ModRef::Write, ..none },
        BlockBarrier | Synchronise => MemoryAttribute::uniform(ModRef::ReadWrite),
    });
    let stated = attributes_of(module, call).filter_map(Attributes::memory).filter(|_| known.is_none());
    known.into_iter().chain(stated).map(location).fold(ModRef::ReadWrite, ModRef::intersect)
}

impl<'a> Inference<'a> {
    /// Whether no execution can show that `change` was made. Attributes with a model are left to the proof.
    pub fn allows(&self, change: &Change<'_>) -> bool {
        let (function, name) = (self.function, change.attribute.name());
        match (change.position, name, change.attribute) {
            _ if function.linkage.is_replaceable() || !function.has_body() => false,
            // Another copy of an `_odr` function means the same, so threads meet in it no more.
            (Position::Function, "convergent", _) if !change.is_gained => {
                function.is_kernel() || function.insts().all(|inst| !self.is_convergent(inst))
            }
            _ if !change.is_gained || !function.linkage.is_exact() => false,
            (Position::Function, "nofree", _) => self.calls().all(|call| {
                call.callee.intrinsic().is_some() || self.has(call, "nofree") || self.only_reads(call)
            }),
            (Position::Function, "nosync", _) => function.insts().all(|inst| self.is_quiet(inst)),
            (Position::Function, "willreturn" | "mustprogress", _) => self.will_return(),
            (Position::Function, "norecurse", _) => function.is_kernel() || self.never_recurses(),
            (Position::Function, "noreturn", _) => self.results().next().is_none(),
            (Position::Function, _, &Attribute::Memory(memory)) => self.keeps_to(memory),
            (Position::Param(index), "readonly" | "writeonly" | "readnone", _) => {
                self.captures_only(index, "address, ret: address, provenance")
                    && permissions::are_kept(self.module, function)
            }
            (Position::Param(index), "captures", Attribute::Other(_, what)) => {
                self.captures_only(index, what)
            }
            (Position::Param(index), "returned", _) => {
                // A `byval` parameter is a copy, and not what the caller passed.
                function.attributes.param(index as usize).pointee().is_none()
                    && self.results().all(|it| it == Some(Value::Param(index)))
            }
            (Position::Param(index), "initializes", Attribute::Other(_, ranges)) => {
                self.initializes(index, ranges).is_some()
            }
            _ => false,
        }
    }

    fn calls(&self) -> impl Iterator<Item = &'a Call> {
        self.function.insts().filter_map(|inst| self.function[inst].op.as_call())
    }

    fn results(&self) -> impl Iterator<Item = Option<Value>> {
        self.function.layout.iter().filter_map(|&block| match *self.function.terminator(block) {
            Op::Return { value } => Some(value),
            _ => None,
        })
    }

    fn has(&self, call: &Call, flag: &str) -> bool {
        call.callee.intrinsic().is_none() && attributes_of(self.module, call).any(|it| it.has(flag))
    }

    fn only_reads(&self, call: &Call) -> bool {
        (0..6).all(|index| !allowed(self.module, call, |it| it.locations()[index]).writes())
    }

    fn is_convergent(&self, inst: Inst) -> bool {
        self.effects.of(self.module, self.function, inst).convergent
    }

    fn is_quiet(&self, inst: Inst) -> bool {
        let (op, effects) = (&self.function[inst].op, self.effects.of(self.module, self.function, inst));
        matches!(op.intrinsic(), Some(Kind::Volatile | Kind::Exit))
            || op.as_call().is_some_and(|call| self.has(call, "nosync"))
            || !effects.is_event
    }

    /// The functions with bodies that it may come to through direct calls.
    fn reached(&self) -> OrderedSet<&'a str> {
        let (mut reached, mut index) = (OrderedSet::default(), 0);
        let mut function = Some(self.function);
        while let Some(caller) = function {
            let names = caller.insts().filter_map(|inst| caller[inst].op.as_call()?.callee.name());
            reached.extend(names.filter(|it| self.module.functions.contains_key(*it)).map(|it| it.as_str()));
            function = reached.get_index(index).map(|&name| &self.module.functions[name]);
            index += 1;
        }
        reached
    }

    fn will_return(&self) -> bool {
        let function = self.function;
        let returns = |inst: Inst| match function[inst].op.as_call() {
            Some(call) if call.callee.intrinsic().is_none() && !matches!(call.callee, Callee::Asm(_)) => {
                self.has(call, "willreturn") && !matches!(call.callee, Callee::Indirect(_))
            }
            // LangRef lets a volatile store trap.
            None if matches!(&function[inst].op, Op::Store { access, .. } if access.volatile) => false,
            Some(_) if is_volatile_at(function, &function[inst].op, 0) => false,
            _ => self.effects.of(self.module, function, inst).will_return,
        };
        let is_idle = |inst| !self.effects.of(self.module, function, inst).is_event;
        let ends = Cycles::new(&Cfg::new(function)).is_empty()
            || (self.must_progress && function.insts().all(is_idle));
        ends && function.insts().all(returns) && !self.reached().contains(function.name.as_str())
    }

    fn never_recurses(&self) -> bool {
        let (name, reached) = (&self.function.name, self.reached());
        let is_closed = |it: &Function| match it.has_body() {
            true => {
                let mut calls = it.insts().filter_map(|inst| it[inst].op.as_call());
                it.linkage.is_exact() && calls.all(|call| call.callee.name().is_some())
            }
            false => {
                veriptx_ir::intrinsics::lookup(&it.name).is_some() || it.attributes.function.has("nocallback")
            }
        };
        let callers = Vec::from_iter(
            self.module.functions.values().filter(|it| self.mentions.within(&it.name).any(|it| it == name)),
        );
        // One caller may reach it, and it a second one, with neither running twice.
        let is_entered_once = |it: &&Function| {
            it.is_kernel() || (callers.len() == 1 && it.attributes.function.has("norecurse"))
        };
        !reached.contains(name.as_str())
            && ((is_closed(self.function) && reached.iter().all(|&it| is_closed(&self.module.functions[it])))
                || (self.function.linkage.is_local()
                    && self.mentions.is_only_called(name)
                    && callers.iter().all(is_entered_once)))
    }

    fn keeps_to(&self, memory: MemoryAttribute) -> bool {
        let (module, function, limits) = (self.module, self.function, memory.locations());
        let is_within = |inst: Inst| match &function[inst].op {
            Op::Fence(_) | Op::VaArg { .. } => false,
            op if op.access().is_some_and(|it| it.1.volatile) => memory.inaccessible == ModRef::ReadWrite,
            Op::Call(call) => {
                let is_volatile = matches!(
                    call.callee.intrinsic().map(|it| it.kind),
                    Some(Kind::Memcpy | Kind::Memmove | Kind::Memset)
                ) && self.effects.of(module, function, inst).is_event;
                // What a callee reaches by itself may be what an argument points to, once that is let out.
                let other = allowed(module, call, |it| it.other);
                let is_kept_in = |index| self.captures_only(index, "address, ret: address, provenance");
                !is_volatile
                    && (1..6)
                        .all(|index| limits[index].covers(allowed(module, call, |it| it.locations()[index])))
                    && (memory.arguments.covers(other)
                        || (0..function.signature.params.len() as u32).all(is_kept_in))
            }
            _ => true,
        };
        function.insts().all(is_within) && permissions::are_kept(module, function)
    }

    /// Whether the parameter is let out in no way but those that `captures(what)` allows.
    fn captures_only(&self, index: u32, what: &str) -> bool {
        let function = self.function;
        let (other, returned) = what.split_once("ret: ").unwrap_or((what, what));
        let allows = |list: &str, word: &str| list.split(", ").any(|it| it == word);
        let is_allowed = |(inst, position): (Inst, usize)| match &function[inst].op {
            &Op::IntCompare { predicate, lhs, rhs } => {
                let is_null_test =
                    matches!(predicate, veriptx_ir::IntPredicate::Eq | veriptx_ir::IntPredicate::Ne)
                        && lhs == Value::Param(index)
                        && function
                            .as_constant(rhs)
                            .is_some_and(|it| it.kind == veriptx_ir::ConstantKind::Zero);
                allows(other, "address") || (is_null_test && allows(other, "address_is_null"))
            }
            _ if only_shows_address(function, (inst, position)) => allows(other, "address"),
            Op::Return { .. } => allows(returned, "address") && allows(returned, "provenance"),
            Op::Call(call) if call.callee.intrinsic().is_none() => {
                // Whether an offset from it is null tells its whole address.
                let is_itself = call.args.get(position) == Some(&Value::Param(index));
                let is_allowed = |what: &str| {
                    what.starts_with("address")
                        && (allows(other, "address") || (is_itself && allows(other, what)))
                };
                ModuleEffects::param_attributes(self.module, call, position).flat_map(Attributes::iter).any(
                    |it| {
                        matches!(it, Attribute::Other(name, theirs) if **name == *"captures"
                        && theirs.split(", ").all(is_allowed))
                    },
                )
            }
            _ => false,
        };
        !function.signature.params[index as usize].holds_pointer()
            || capturing_uses(self.module, function, [index], true).into_iter().all(is_allowed)
    }

    /// `Some` if every way through the function writes the bytes before it returns, or uses the parameter otherwise.
    fn initializes(&self, index: u32, ranges: &str) -> Option<()> {
        let (module, function, param) = (self.module, self.function, Value::Param(index));
        let bounds = ranges.split(['(', ')', ',', ' ']).filter(|it| !it.is_empty());
        let bounds: Vec<usize> =
            bounds.map(|it| it.parse().ok().filter(|&it| it <= MAX_INITIALIZED)).collect::<Option<_>>()?;
        let wanted: Vec<usize> = bounds.chunks_exact(2).flat_map(|it| it[0]..it[1]).collect();
        let offset = |pointer| {
            let (base, offset) = constant_offset(&module.layout, function, pointer);
            (base == param).then_some(offset)
        };
        let (mut pending, mut seen) = (vec![(function.entry(), wanted)], FxHashSet::default());
        while let Some((block, mut missing)) = pending.pop() {
            for &inst in &function[block].insts {
                let (op, effects) = (&function[inst].op, self.effects.of(module, function, inst));
                let written = match (op, op.intrinsic()) {
                    _ if missing.is_empty() => break,
                    _ if matches!(op, Op::Return { .. }) => return None,
                    _ if effects.is_event
                        && (effects.publishes != Region::Nothing || !effects.will_return) =>
                    {
                        return None;
                    }
                    (&Op::Store { value, pointer, .. }, _) if !function.type_of(value).is_aggregate() => {
                        Some((1, pointer, module.layout.store_size(function.type_of(value))))
                    }
                    (Op::Call(call), Some(Kind::Memset | Kind::Memcpy | Kind::Memmove)) => {
                        function.as_int(call.args[2]).and_then(|len| Some((0, call.args[0], len.to_u64()?)))
                    }
                    _ => None,
                };
                let is_other_use = |(position, &&value): (usize, &&Value)| {
                    offset(value).is_some() && written.is_none_or(|it| it.0 != position)
                };
                (offset(inst.into()).is_some() || !op.operands().iter().enumerate().any(is_other_use))
                    .then_some(())?;
                if let Some((start, len)) = written.and_then(|it| Some((offset(it.1)?, it.2))) {
                    missing.retain(|&byte| (byte as i128 - i128::from(start)) as u128 >= len.into());
                }
            }
            for to in function.terminator(block).successors().into_iter().filter(|_| !missing.is_empty()) {
                (seen.len() < MAX_INITIALIZED).then_some(())?;
                pending.extend(seen.insert((to, missing.clone())).then(|| (to, missing.clone())));
            }
        }
        Some(())
    }
}
