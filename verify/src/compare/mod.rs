//! Judges two functions that come with no hints, and share no ids.

mod import;
mod manifest;
mod pairing;

use std::sync::OnceLock;

use veriptx_ir::analysis::{ModuleEffects, SharedObjects};
use veriptx_ir::wellformed::{self, Malformed};
use veriptx_ir::{Block, Function, Module, OrderedSet};

use self::manifest::{Manifest, Reach};
use self::pairing::Guide;
use crate::check::{self, Surroundings};
use crate::refute::{self, Subject};
use crate::reshape::{Lockstep, Reshaper};
use crate::solver::Digest;
use crate::{Failure, Hints, Judgement, Solver, Verdict};

/// Judges functions of one module against those of another, which may be the same. Threads may share it.
///
/// A call is taken to be to the source module's function of that name, so a verdict on a caller holds once its
/// callees are proved too.
pub struct Comparer<'m> {
    source: &'m Module,
    target: &'m Module,
    solver: &'m Solver,
    /// The source module, with the declarations that only the target has.
    joint: Module,
    effects: ModuleEffects,
    shared: SharedObjects,
    /// Of the source and of the target, unless they are one module.
    manifests: Option<[Manifest<'m>; 2]>,
    /// How the modules differ outside their functions. Then none is proved.
    difference: Option<String>,
    digests: OnceLock<[Digest; 2]>,
}

impl<'m> Comparer<'m> {
    pub fn new(source: &'m Module, target: &'m Module, solver: &'m Solver) -> Result<Self, Malformed> {
        wellformed::check_module(source)?;
        wellformed::check_module(target)?;
        let joint = import::joint_module(source, target);
        let manifests = (!std::ptr::eq(source, target)).then(|| [source, target].map(Manifest::new));
        Ok(Self {
            source,
            target,
            solver,
            effects: ModuleEffects::new(&joint),
            shared: SharedObjects::new(&joint),
            joint,
            difference: manifests.as_ref().and_then(|[source, target]| source.difference(target)),
            manifests,
            digests: OnceLock::new(),
        })
    }

    /// Whether the target module's function `target` refines the source module's `source`.
    pub fn judge(&self, source: &str, target: &str) -> Judgement {
        let obligation = || {
            let [old, new] = self.digests.get_or_init(|| [self.source, self.target].map(Digest::of_module));
            Digest::of(&[&"check", old, new, &source, &target])
        };
        Judgement::reach(self.solver, obligation, || self.prove(source, target))
    }

    fn prove(&self, source: &str, target: &str) -> Result<(), Box<Judgement>> {
        let undecided = |failure: Failure| Err(Box::new(failure.into()));
        let (old, new) = match (self.source.functions.get(source), self.target.functions.get(target)) {
            (Some(old), Some(new)) if old.signature == new.signature => (old, new),
            (Some(_), Some(_)) => {
                return undecided(Failure::unknown("the two functions have different signatures"));
            }
            (None, _) => return undecided(Failure::unknown("the source has no such function")),
            (_, None) => return undecided(Failure::unknown("the target has no such function")),
        };
        let clock = self.solver.start_clock_for(old.size() + new.size(), 0);

        let imported = self.import(old, new);
        // An attempt on unlike loops can take much longer to fail than the right one takes to succeed.
        if imported.as_ref().is_ok_and(|[source, target]| self.reshaper().prove_at_once(source, target)) {
            return Ok(());
        }
        let as_they_are = imported.as_ref().map_err(Failure::clone);
        // This failure is the one to report, since it speaks of what the user wrote.
        let Err(failure) =
            as_they_are.and_then(|[source, target]| self.prove_alike([source, target], [None; 2]))
        else {
            return Ok(());
        };
        // A search is short, and costs much less than reshaping loops in vain.
        let subject = |module, function| Subject { module, function };
        let (old, new) = (subject(self.source, old), subject(self.target, new));
        let strictness = match refute::search(old, new, &self.shared, &failure.suggestions) {
            Ok(found) => return Err(Box::new(Judgement::refuted(found))),
            Err(strictness) => strictness,
        };
        match (imported, strictness) {
            (Ok([source, target]), _) if self.reshaper().prove(&source, &target) => Ok(()),
            _ if clock.is_out() => undecided(failure.timed_out()),
            (_, Some(strictness)) => undecided(failure.with_strictness(&strictness)),
            (Ok(pair), None) => undecided(self.bound(&pair, failure)),
            (Err(_), None) => undecided(failure),
        }
    }

    /// The two functions, as versions of one function of the joint module.
    fn import(&self, old: &Function, new: &'m Function) -> Result<[Function; 2], Failure> {
        self.difference.as_ref().map_or(Ok(()), |it| Err(Failure::unknown(it)))?;
        if let Some(construct) =
            check::unmodelled(self.source, old).or_else(|| check::unmodelled(self.target, new))
        {
            return Err(Failure::unknown(format!("there is no model of {construct}")));
        }
        let mut source = import::detached(self.source, old);
        // The target is given the source's attributes, and must not be held to this one if it has dropped it.
        if !new.attributes.params.iter().any(check::initializes) {
            check::drop_initializes(&mut source);
        }
        self.compare_interfaces(old, new)?;
        let target = import::as_version_of(&source, self.target, new);
        Ok([source, target])
    }

    /// Checks that `new` can stand for `old`, and that the names in it mean what they do in the source.
    fn compare_interfaces(&self, old: &Function, new: &'m Function) -> Result<(), Failure> {
        if new.lost_assumptions {
            return Err(Failure::unknown("there is no model of the bundles of llvm.assume"));
        }
        if (old.linkage, &old.convention) != (new.linkage, &new.convention)
            || !manifest::promises_no_more(&old.attributes, &new.attributes)
        {
            return Err(Failure::unknown(
                "the target has attributes that the source lacks, or another linkage or calling convention",
            ));
        }
        let Some([source, target]) = &self.manifests else { return Ok(()) };
        if !source.same_header(target, old, new) {
            return Err(Failure::unknown("the target has another placement, or other metadata"));
        }
        let mut names = OrderedSet::default();
        for op in new.insts().map(|inst| &new[inst].op) {
            names.extend(op.as_call().and_then(|call| call.callee.name()));
            let constants = op.operands().into_iter().filter_map(|&operand| new.as_constant(operand));
            constants.for_each(|constant| constant.for_each_global(|name| _ = names.insert(name)));
        }
        source.first_unlike(target, names, Reach::Code).map_or(Ok(()), |name| {
            Err(Failure::unknown(format!("@{name} is not declared alike in the two modules")))
        })
    }

    /// Makes `failure` a [`Verdict::Bounded`], if the executions with few iterations can be proved.
    fn bound(&self, [source, target]: &[Function; 2], failure: Failure) -> Failure {
        let Some(bound) = self.reshaper().prove_bounded(source, target) else {
            return failure;
        };
        let reason = format!(
            "right as long as no loop starts more than {bound} iterations; beyond that, {}",
            failure.reason
        );
        Failure { verdict: Verdict::Bounded, reason, ..failure }
    }

    fn reshaper(&self) -> Reshaper<'_> {
        Reshaper { module: &self.joint, effects: &self.effects, lockstep: self }
    }
}

impl Lockstep for Comparer<'_> {
    /// Tries each way of pairing the two in turn.
    fn prove_alike(
        &self,
        [source, target]: [&Function; 2],
        halts: [Option<Block>; 2],
    ) -> Result<Function, Failure> {
        let halt_position = target.layout.iter().position(|&block| Some(block) == halts[1]);
        let mut first_failure = None;
        for paired in pairing::candidates(source, target, &[Guide::Names, Guide::Structure]) {
            wellformed::check_function(&self.joint, &paired)
                .map_err(|malformed| Failure::unknown(malformed.message))?;
            let halts = [halts[0], halt_position.map(|position| paired.layout[position])];
            let surroundings =
                Surroundings { module: &self.joint, effects: &self.effects, shared: &self.shared, halts };
            let proof = check::refines(surroundings, source, &paired, &Hints::guess(), self.solver);
            match proof.and_then(|proof| proof.covers_annotations_of(&paired)) {
                Ok(()) => return Ok(paired),
                Err(failure) => first_failure.get_or_insert(failure),
            };
        }
        Err(first_failure.unwrap_or_else(|| Failure::unknown("the two functions could not be paired")))
    }
}
