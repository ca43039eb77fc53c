//! Functions whose every call is in sight. What they and their callers agree on may change, if it does on both sides.
//!
//! A promise that such a function gains is proved where it is kept, and assumed where it is relied on. So its verdict
//! holds once its callers are proved too.

use veriptx_ir::analysis::Mentions;
use veriptx_ir::{
    AttributeList, Attributes, Call, Constant, Convention, Function, Inst, Module, Op, Symbol, Value,
};

use super::Comparison;
use crate::Failure;
use crate::rules::interface::attributes::Position;

pub(crate) fn is_internal(mentions: &Mentions<'_>, function: &Function) -> bool {
    function.linkage.is_local()
        && function.has_body()
        && !function.signature.variadic
        && !function.is_kernel()
        && mentions.is_only_called(&function.name)
}

/// Whether only its calls can tell the convention of `old` from that of `new`.
pub(crate) fn may_change_convention(target: &Mentions<'_>, old: &Function, new: &Function) -> bool {
    let is_plain =
        |it: &Function| it.convention == Convention::C || it.convention == Convention::Other("fastcc".into());
    is_internal(target, new) && is_plain(old) && is_plain(new)
}

fn calls<'m>(module: &'m Module, name: &'m Symbol) -> impl Iterator<Item = (&'m Function, Inst, &'m Call)> {
    let all = module
        .definitions()
        .flat_map(|it| it.insts().filter_map(move |inst| Some((it, inst, it[inst].op.as_call()?))));
    all.filter(move |it| it.2.callee.name() == Some(name))
}

fn is_used(function: &Function, value: Value) -> bool {
    function.insts().any(|inst| function[inst].op.operands().contains(&&value))
}

impl Comparison<'_> {
    /// Whether `new` runs only when a function that is judged calls it, and as it would have called `old`.
    pub(super) fn is_in_sight(&self, old: &Function, new: &Function) -> bool {
        self.manifests.is_some()
            && old.name == new.name
            && is_internal(&self.target_mentions, new)
            && self.source_mentions.is_only_called(&old.name)
            && calls(self.source, &old.name).next().is_some()
            // Such a call may be moved to where its arguments are any at all.
            && !new.attributes.function.has("speculatable")
            && calls(self.target, &old.name).all(|it| !it.2.attributes.function.has("speculatable"))
            // There `dereferenceable` says less.
            && calls(self.target, &old.name).all(|it| !it.0.attributes.function.has("null_pointer_is_valid"))
    }

    /// The constant that the source always passes for a parameter, itself or through at most `depth` other functions.
    fn constant_argument(&self, function: &Function, index: u32, depth: u32) -> Option<Constant> {
        (is_internal(&self.source_mentions, function)
            && function.attributes.param(index as usize).pointee().is_none())
        .then_some(())?;
        let mut passed = calls(self.source, &function.name).map(|(caller, _, call)| {
            match *call.args.get(index as usize).filter(|_| {
                call.signature == function.signature
                    && call.attributes.param(index as usize).pointee().is_none()
            })? {
                Value::Param(own) => self.constant_argument(caller, own, depth.checked_sub(1)?),
                value => caller.as_constant(value).filter(|it| !it.has_undef()).cloned(),
            }
        });
        let first = passed.next()??;
        passed.all(|it| it.as_ref() == Some(&first)).then_some(first)
    }

    /// Gives `source` the arguments that it always gets, and no result if none is used, where `new` relies on that.
    pub(super) fn specialise(&self, source: &mut Function, new: &Function) {
        const MAX_DEPTH: u32 = 4;
        let insts = Vec::from_iter(source.insts());
        for (index, param) in (0..).zip(source.params()) {
            // Attributes, those of callers too, may promise that an access is through the parameter.
            let may_go = !is_used(new, param)
                && is_used(source, param)
                && !source.type_of(param).holds_pointer()
                && !source.attributes.param(index as usize).has("returned");
            if let Some(constant) = may_go.then(|| self.constant_argument(source, index, MAX_DEPTH)).flatten()
            {
                let constant = source.constant(constant);
                insts.iter().for_each(|&inst| {
                    source.map_operands(inst, |it| if it == param { constant } else { it })
                });
            }
        }
        let says_nothing =
            |it: &AttributeList| it.result.is_empty() && !it.params.iter().any(|set| set.has("returned"));
        let is_ignored = |(caller, inst, call): (&Function, Inst, &Call)| {
            says_nothing(&call.attributes)
                && caller[inst].metadata.0.iter().all(|it| *it.0 == *"dbg")
                && !caller.lost_assumptions
                && !is_used(caller, inst.into())
        };
        if says_nothing(&new.attributes) && calls(self.target, &new.name).all(is_ignored) {
            let poison = source.constant(Constant::poison(source.signature.result.clone()));
            for inst in insts {
                if let Op::Return { value: Some(value) } = &mut source[inst].op {
                    *value = poison;
                }
            }
            source.attributes.result = Attributes::default();
        }
    }

    /// Has the calls of both functions, which are to the source's callees, answer for how the target's differ.
    pub(super) fn adapt_calls(&self, functions: &mut [Function; 2]) -> Result<(), Failure> {
        for (function, is_target) in functions.iter_mut().zip([false, true]) {
            for inst in function.insts().collect::<Vec<_>>() {
                let callee = function[inst].op.as_call().and_then(|it| it.callee.name());
                let both =
                    callee.and_then(|it| self.source.functions.get(it).zip(self.target.functions.get(it)));
                let Some((old, new)) = both.filter(|(old, new)| {
                    (&old.attributes, &old.convention) != (&new.attributes, &new.convention)
                        && old.signature == new.signature
                        && self.is_in_sight(old, new)
                }) else {
                    continue;
                };
                let Op::Call(call) = &mut function[inst].op else { continue };
                if is_target {
                    if (&call.convention, &call.signature) != (&new.convention, &new.signature) {
                        return Err(Failure::unknown(format!(
                            "@{} is not called as it is declared",
                            new.name
                        )));
                    }
                    call.convention = old.convention.clone();
                }
                let gained = super::modelled_changes(old, new)
                    .filter(|it| it.is_gained && call.signature == old.signature);
                let (mut results, params): (Vec<_>, Vec<_>) =
                    gained.partition(|it| it.position == Position::Result);
                // The callee's verdict says that the source's result is poison or keeps the promise too, but only for
                // arguments that keep theirs.
                results.retain(|it| {
                    params.is_empty() && ["range", "nonnull", "align"].contains(&it.attribute.name())
                });
                for change in results.into_iter().chain(params.into_iter().filter(|_| is_target)) {
                    let set = change.position.of_mut(&mut call.attributes);
                    if is_target
                        && set.iter().any(|it| it.name() == change.attribute.name() && it != change.attribute)
                    {
                        return Err(Failure::unknown(format!(
                            "a call of @{} and its callee differ in `{}`",
                            new.name,
                            change.attribute.name()
                        )));
                    }
                    *set = set.with(change.attribute.clone());
                }
            }
        }
        Ok(())
    }
}
