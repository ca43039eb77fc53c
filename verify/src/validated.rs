//! The only way to a [`Validated`] module: start from the input, and replace functions by proved ones.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};

use cranelift_entity::SecondaryMap;
use veriptx_ir::analysis::{ModuleEffects, SharedObjects};
use veriptx_ir::wellformed::{self, Malformed};
use veriptx_ir::{Attribute, Function, Inst, Metadata, Module, Symbol};

use crate::rules::copy::unfold::{self, Direction};
use crate::rules::copy::{edges, inline, tail};
use crate::rules::interface::dependencies::Dependencies;
use crate::rules::interface::{
    ModuleEdit, compare_headers, compare_objects, drop_initializes, initializes, is_captures,
};
use crate::rules::replace::{self, Accesses};
use crate::rules::simulate;
use crate::solver::{Digest, Z3};
use crate::symbolic::{ALIAS_METADATA, Surroundings};
use crate::verdict::Outcome;
use crate::{Failure, Hints, Rule, Tactic, unmodelled};

/// A well-formed module, or a function of one, that is proved to refine what it began as.
///
/// It can be read but not changed, and nothing outside this crate can make one from a changed value:
///
/// ```compile_fail,E0596
/// fn tamper(module: &mut veriptx_verify::Validated<veriptx_ir::Module>) {
///     module.functions.clear();
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Validated<T> {
    value: T,
    /// Names one state of one module. A proof about a function holds in that state only.
    state: u64,
}

pub(crate) fn new_state() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl<T> Deref for Validated<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// A function was proved in another module, or before the last commit to this one.
#[derive(Debug, thiserror::Error)]
#[error("@{0} was not proved against this state of the module")]
pub struct Stale(String);

impl Validated<Module> {
    /// Starts from `module`, which refines itself.
    pub fn new(module: Module) -> Result<Self, Malformed> {
        wellformed::check_module(&module)?;
        Ok(Self { value: module, state: new_state() })
    }

    /// Replaces functions by their proved versions: all of them, or on an error none.
    pub fn commit(&mut self, functions: Vec<Validated<Function>>) -> Result<(), Stale> {
        if let Some(stale) = functions.iter().find(|function| function.state != self.state) {
            return Err(Stale(stale.name.to_string()));
        }
        for Validated { value, .. } in functions {
            self.value.define(value);
        }
        self.state = new_state();
        Ok(())
    }

    /// Makes a change that is not one function's, if its condition holds.
    pub fn edit(&mut self, edit: &ModuleEdit) -> Result<(), Failure> {
        edit.apply(&mut self.value).map_err(Failure::unknown)?;
        debug_assert_eq!(wellformed::check_module(&self.value), Ok(()));
        self.state = new_state();
        Ok(())
    }

    pub fn into_inner(self) -> Module {
        self.value
    }
}

impl Validated<Function> {
    /// [`Function::compact`], which only renames.
    pub fn compact(&mut self) -> Option<SecondaryMap<Inst, Option<Inst>>> {
        self.value.compact()
    }
}

/// Proves edited copies of the functions of one module. Threads may share it.
pub struct Validator<'m> {
    module: &'m Validated<Module>,
    z3: &'m Z3,
    effects: ModuleEffects,
    shared: SharedObjects,
    dependencies: Dependencies,
}

/// The bits of a proof's result, which say what the target may keep.
const ALIASING: u8 = 1;
const INITIALIZES: u8 = 2;

impl<'m> Validator<'m> {
    pub fn new(module: &'m Validated<Module>, z3: &'m Z3) -> Self {
        let (effects, shared) = (ModuleEffects::new(module), SharedObjects::new(module));
        Self { module, z3, effects, shared, dependencies: Dependencies::default() }
    }

    pub fn module(&self) -> &'m Module {
        self.module
    }

    pub fn effects(&self) -> &ModuleEffects {
        &self.effects
    }

    pub fn shared(&self) -> &SharedObjects {
        &self.shared
    }

    /// Proves that `target` refines `source`, or else the module's function of its name. A failure gives it back.
    pub fn check(
        &self,
        source: Option<&Validated<Function>>,
        mut target: Function,
        hints: &Hints,
        tactic: &dyn Tactic,
    ) -> Result<Validated<Function>, Box<(Failure, Function)>> {
        let source = match source {
            Some(it) if it.state != self.module.state => Err(Stale(it.name.to_string()).to_string()),
            Some(it) => Ok(&it.value),
            None => self.module.functions.get(&target.name).ok_or("the module has no such function".into()),
        };
        match source
            .map_err(Failure::unknown)
            .and_then(|source| self.prove(source, &mut target, hints, tactic))
        {
            Ok(()) => Ok(Validated { value: target, state: self.module.state }),
            Err(failure) => Err(Box::new((failure, target))),
        }
    }

    fn prove(&self, source: &Function, target: &mut Function, hints: &Hints, tactic: &dyn Tactic) -> Outcome {
        wellformed::check_edited(self.module, source, target).map_err(|malformed| Failure {
            suspects: malformed.inst.into_iter().collect(),
            ..Failure::unknown(format!("the result is not well formed: {}", malformed.message))
        })?;
        drop_what_source_lacks(source, target);
        let source = without_dropped_promises(source, target, hints.rule());
        let kept = self.apply_rule([&source, target], hints, tactic)?;
        if kept & ALIASING == 0 {
            drop_alias_metadata(target);
        }
        if kept & INITIALIZES == 0 {
            drop_initializes(target);
        }
        Ok(())
    }

    fn apply_rule(&self, functions: [&Function; 2], hints: &Hints, tactic: &dyn Tactic) -> Outcome<u8> {
        let (module, effects, [source, target]) = (&**self.module, &self.effects, functions);
        let (normalises, all) = (self.z3.options().normalise, ALIASING | INITIALIZES);
        compare_headers(source, target)?;
        if hints.rule() == Rule::Inline || hints.unfolding().is_some() {
            // What is copied has a model if its original has, but a text has no instructions to compare.
            let has_model =
                unmodelled(module, source).is_none() && target.has_body() && target.verbatim.is_none();
            let is_right = has_model
                && match hints.unfolding() {
                    Some(copies) => unfold::check(module, effects, functions, copies, Direction::Forwards)
                        .is_some_and(|it| it.cuts.is_empty()),
                    None => inline::check(module, effects, functions).is_some(),
                };
            return is_right.then_some(all).ok_or_else(|| Failure::unknown(match hints.rule() {
                Rule::Inline => "the result is not the function with callees in place of its calls",
                _ => "the result is not made of copies of the function's blocks, in which the same threads meet",
            }));
        }
        if hints.rule() == Rule::Simulate {
            let surroundings = Surroundings { module, effects, shared: &self.shared, halts: [None; 2] };
            // The other rules take less time than a key does, but for queries, which are kept by themselves.
            let facts = |name: &Symbol| self.shared.facts(module, name);
            let key = || Digest::of(&[&"rewrite", &self.dependencies.digest(module, &functions, facts)]);
            return self.z3.reusing(key, || {
                let found = simulate::refines(surroundings, functions, hints, (tactic, normalises))?;
                Ok(u8::from(found.keeps_alias_metadata) * ALIASING
                    + u8::from(found.keeps_initializes) * INITIALIZES)
            });
        }
        compare_objects(module, source, target)?;
        let outcome = match hints.rule() {
            _ if functions.iter().any(|it| unmodelled(module, it).is_some()) => None,
            Rule::Copy => edges::check(module, effects, functions).map(|()| Ok(Accesses::Kept)),
            Rule::Tail => tail::check(module, effects, functions).map(|()| Ok(Accesses::Rewritten)),
            _ => replace::check(module, effects, functions, hints, (tactic, normalises)),
        };
        outcome.ok_or_else(Failure::misfit)?.map(|it| if it == Accesses::Kept { all } else { INITIALIZES })
    }
}

/// `source`, less the promises that `target` may drop and has dropped.
fn without_dropped_promises<'f>(source: &'f Function, target: &Function, rule: Rule) -> Cow<'f, Function> {
    let mut source = Cow::Borrowed(source);
    // The rule says when this one has to go.
    if rule == Rule::Inline
        && source.attributes.function.has("mustprogress")
        && !target.attributes.function.has("mustprogress")
    {
        let own = &mut source.to_mut().attributes.function;
        *own = own.filtered(|it| *it != Attribute::Flag("mustprogress".into()));
    }
    // Nothing calls a kernel, so nothing has relied on these.
    let limits_captures = |it: &Function| it.attributes.params.iter().any(|set| set.iter().any(is_captures));
    if source.is_kernel() && limits_captures(&source) && !limits_captures(target) {
        source
            .to_mut()
            .attributes
            .params
            .iter_mut()
            .for_each(|set| *set = set.filtered(|it| !is_captures(it)));
    }
    source
}

/// No rule proves aliasing metadata or `initializes`, so `target` keeps only what `source` has. A proof takes them
/// away, and a later step of the same pass does not know.
fn drop_what_source_lacks(source: &Function, target: &mut Function) {
    let is_added = |inst: Inst, (kind, node): &(Symbol, Metadata)| {
        ALIAS_METADATA.contains(&kind.as_str())
            && !(source.owns(inst.into()) && source[inst].metadata.get(kind) == Some(node))
    };
    let marked = target.insts().filter(|&inst| target[inst].metadata.0.iter().any(|it| is_added(inst, it)));
    for inst in marked.collect::<Vec<_>>() {
        target[inst].metadata.remove(ALIAS_METADATA);
    }
    // This speaks of a pointer's name, and any rule may exchange that for an equal one.
    if source.insts().any(|inst| source[inst].metadata.get("invariant.group").is_some()) {
        target.remove_metadata(&["invariant.group"]);
    }
    if !source.attributes.params.iter().any(initializes) {
        drop_initializes(target);
    }
}

/// Removes the metadata that the model ignores, and that rewriting a function's accesses can make false.
pub fn drop_alias_metadata(function: &mut Function) {
    function.remove_metadata(ALIAS_METADATA);
}
