//! The only way to a [`Validated`] module: start from the input, and replace functions by proved ones.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use veriptx_ir::analysis::{ModuleEffects, SharedObjects};
use veriptx_ir::wellformed::{self, Malformed};
use veriptx_ir::{Attribute, Function, Inst, Metadata, Module, Symbol};

use crate::check::{self, Surroundings};
use crate::refute::{self, Subject};
use crate::rules;
use crate::solver::Digest;
use crate::{Failure, Hints, ModuleEdit, Rule, Solver, Verdict};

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

fn new_state() -> u64 {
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

/// Proves edited copies of the functions of one module. Threads may share it.
pub struct Validator<'m> {
    module: &'m Validated<Module>,
    solver: &'m Solver,
    effects: ModuleEffects,
    shared: SharedObjects,
    digest: OnceLock<Digest>,
}

impl<'m> Validator<'m> {
    pub fn new(module: &'m Validated<Module>, solver: &'m Solver) -> Self {
        let (effects, shared) = (ModuleEffects::new(module), SharedObjects::new(module));
        Self { module, solver, effects, shared, digest: OnceLock::new() }
    }

    pub fn effects(&self) -> &ModuleEffects {
        &self.effects
    }

    pub fn shared(&self) -> &SharedObjects {
        &self.shared
    }

    /// What in `function` the validator has no model of, if anything. No change to it can be proved.
    pub fn unmodelled(&self, function: &Function) -> Option<String> {
        check::unmodelled(self.module, function)
    }

    /// Proves that `target` refines the module's function of the same name.
    pub fn prove(&self, target: Function, hints: &Hints) -> Result<Validated<Function>, Failure> {
        let source = self.module.functions.get(&target.name);
        self.prove_against(
            source.ok_or_else(|| Failure::unknown("the module has no such function"))?,
            target,
            hints,
        )
    }

    /// Proves that `target` refines a version that was proved before.
    pub fn prove_next(
        &self,
        source: &Validated<Function>,
        target: Function,
        hints: &Hints,
    ) -> Result<Validated<Function>, Failure> {
        if source.state != self.module.state {
            return Err(Failure::unknown(Stale(source.name.to_string()).to_string()));
        }
        self.prove_against(source, target, hints)
    }

    /// Makes the `failure` to prove `target` against `source` a [`Verdict::Refuted`], if a counterexample is found.
    pub fn refute(&self, source: &Function, target: &Function, failure: Failure) -> Failure {
        let is_well_formed = |function| wellformed::check_function(self.module, function).is_ok();
        if source.signature != target.signature || !is_well_formed(source) || !is_well_formed(target) {
            return failure;
        }
        let [source, target] = [source, target].map(|function| Subject { module: self.module, function });
        match refute::search(source, target, &self.shared, &failure.suggestions) {
            Ok(found) => {
                let reason = format!("{}; {}", failure.reason, found.in_one_line());
                Failure { verdict: Verdict::Refuted, reason, ..failure }
            }
            Err(Some(strictness)) => failure.with_strictness(&strictness),
            Err(None) => failure,
        }
    }

    fn prove_inlining(&self, source: &Function, target: Function) -> Result<Validated<Function>, Failure> {
        // The rule says when this promise has to go.
        let mut face = source.clone();
        if !target.attributes.function.has("mustprogress") {
            face.attributes.function =
                face.attributes.function.filtered(|it| *it != Attribute::Flag("mustprogress".into()));
        }
        check::compare_headers(&face, &target)?;
        // What is copied has a model if its original has, but a text has no instructions to compare.
        let has_model = check::unmodelled(self.module, source).is_none()
            && target.has_body()
            && target.verbatim.is_none();
        match has_model && rules::inline::check(self.module, &self.effects, [source, &target]).is_some() {
            true => Ok(Validated { value: target, state: self.module.state }),
            false => {
                Err(Failure::unknown("the result is not the function with callees in place of its calls"))
            }
        }
    }

    fn prove_against(
        &self,
        source: &Function,
        mut target: Function,
        hints: &Hints,
    ) -> Result<Validated<Function>, Failure> {
        wellformed::check_function(self.module, &target).map_err(|malformed| Failure {
            suspects: malformed.inst.into_iter().collect(),
            ..Failure::unknown(format!("the result is not well formed: {}", malformed.message))
        })?;
        drop_what_source_lacks(source, &mut target);
        if hints.rule() == Rule::Inline {
            return self.prove_inlining(source, target);
        }
        let mut source = Cow::Borrowed(source);
        for step in hints.reshapings() {
            let refused =
                || Failure::unknown("the function cannot be given the shape that the pass asks for");
            source = Cow::Owned(step.apply(self.module, &self.effects, &source).ok_or_else(refused)?);
        }
        if !hints.reshapings().is_empty() {
            wellformed::check_function(self.module, &source)
                .map_err(|it| Failure::unknown(it.to_string()))?;
            if is_copy(&source, &target) {
                return Ok(Validated { value: source.into_owned(), state: self.module.state });
            }
        }
        let surroundings = Surroundings {
            module: self.module,
            effects: &self.effects,
            shared: &self.shared,
            halts: [None; 2],
        };
        let _clock = self.solver.start_clock_for(source.size() + target.size(), 0);
        let obligation = || {
            let module = self.digest.get_or_init(|| Digest::of_module(self.module));
            Digest::of(&[&"rewrite", module, &source, &target])
        };
        let prove = || {
            if hints.rule() != Rule::Simulate {
                check::compare_faces(self.module, &source, &target)?;
                let functions = Some([&*source, &target])
                    .filter(|it| it.iter().all(|it| check::unmodelled(self.module, it).is_none()));
                if let Some(outcome) =
                    functions.and_then(|it| rules::check(self.module, &self.effects, it, hints, self.solver))
                {
                    return outcome.map(|accesses| u8::from(accesses == rules::Accesses::Kept) | 2);
                }
            }
            self.solver.count_simulation();
            let proof = check::refines(surroundings, &source, &target, hints, self.solver)?;
            Ok(u8::from(proof.keeps_alias_metadata) | u8::from(proof.keeps_initializes) << 1)
        };
        let kept = self.solver.reusing::<u8, Failure>(obligation, prove)?;
        if kept & 1 == 0 {
            drop_alias_metadata(&mut target);
        }
        if kept & 2 == 0 {
            check::drop_initializes(&mut target);
        }
        Ok(Validated { value: target, state: self.module.state })
    }
}

/// No rule proves aliasing metadata or `initializes`, so `target` keeps only what `source` has. A proof takes them
/// away, and a later step of the same pass does not know.
fn drop_what_source_lacks(source: &Function, target: &mut Function) {
    let is_added = |inst: Inst, (kind, node): &(Symbol, Metadata)| {
        check::ALIAS_METADATA.contains(&kind.as_str())
            && !(source.owns(inst.into()) && source[inst].metadata.get(kind) == Some(node))
    };
    let marked = target.insts().filter(|&inst| target[inst].metadata.0.iter().any(|it| is_added(inst, it)));
    for inst in marked.collect::<Vec<_>>() {
        target[inst].metadata.remove(check::ALIAS_METADATA);
    }
    if !source.attributes.params.iter().any(check::initializes) {
        check::drop_initializes(target);
    }
}

/// Whether `target` looks like `source`. It only saves work: the caller goes on with `source`.
fn is_copy(source: &Function, target: &Function) -> bool {
    source.layout == target.layout
        && source.layout.iter().all(|&block| source[block].insts == target[block].insts)
        && source.insts().all(|inst| source[inst] == target[inst])
}

/// Removes the metadata that the model ignores, and that rewriting a function's accesses can make false.
pub fn drop_alias_metadata(function: &mut Function) {
    function.remove_metadata(check::ALIAS_METADATA);
}
