//! Two functions that share no ids, and that no pass stands behind.
//!
//! A search brings them into like shapes, and pairs their instructions. Each of its steps is checked by [`Pair`].

mod calls;
mod import;
mod pair;
mod pairing;

use std::sync::OnceLock;

use veriptx_ir::analysis::{Mentions, ModuleEffects, SharedObjects};
use veriptx_ir::wellformed::{self, Malformed};
use veriptx_ir::{Function, Module, OrderedSet};

pub use self::pair::{Pair, Refinement, Reshape, Shape};
pub use self::pairing::Pairing;
use crate::rules::interface::attributes::{Change, Position, changes};
use crate::rules::interface::dependencies::Dependencies;
use crate::rules::interface::inferred::Inference;
use crate::rules::interface::manifest::Manifest;
use crate::rules::interface::metadata::detached;
use crate::rules::interface::{drop_initializes, initializes};
use crate::solver::{Digest, Z3};
use crate::symbolic::is_modelled;
use crate::{Failure, Theorem, Verdict, unmodelled};

/// Compares functions of one module with those of another, which may be the same. Threads may share it.
///
/// A call is taken to be to the source module's function of that name, so a verdict on a caller holds once its
/// callees are proved too.
pub struct Comparison<'m> {
    source: &'m Module,
    target: &'m Module,
    z3: &'m Z3,
    /// The source module, with the declarations that only the target has.
    joint: Module,
    effects: ModuleEffects,
    shared: SharedObjects,
    target_effects: OnceLock<ModuleEffects>,
    target_mentions: Mentions<'m>,
    /// Of the source and of the target, unless they are one module.
    manifests: Option<[Manifest<'m>; 2]>,
    /// How the modules differ outside their functions. Then none is proved.
    difference: Option<String>,
    /// Those of the joint module, and of the target's, whose types may differ.
    dependencies: [Dependencies; 2],
}

impl<'m> Comparison<'m> {
    pub fn new(source: &'m Module, target: &'m Module, z3: &'m Z3) -> Result<Self, Malformed> {
        wellformed::check_module(source)?;
        wellformed::check_module(target)?;
        let joint = import::joint_module(source, target);
        let manifests = (!std::ptr::eq(source, target)).then(|| [source, target].map(Manifest::new));
        Ok(Self {
            source,
            target,
            z3,
            effects: ModuleEffects::new(&joint),
            shared: SharedObjects::new(&joint),
            joint,
            target_effects: OnceLock::new(),
            target_mentions: Mentions::new(target),
            difference: manifests.as_ref().and_then(|[source, target]| source.difference(target)),
            manifests,
            dependencies: Default::default(),
        })
    }

    /// The module that the functions of a [`Pair`] are in.
    pub fn joint(&self) -> (&Module, &ModuleEffects, &SharedObjects) {
        (&self.joint, &self.effects, &self.shared)
    }

    /// Whether the target module's function `target` refines the source module's `source`. Unless an earlier run has
    /// proved that, `search` is given the two, or why they cannot be compared.
    pub fn prove<E: From<Failure>>(
        &self,
        [source, target]: [&str; 2],
        search: impl FnOnce(Result<&Pair<'_>, Failure>) -> Result<Refinement, E>,
    ) -> Result<Theorem, E> {
        let (old, new) = match (self.source.functions.get(source), self.target.functions.get(target)) {
            (Some(old), Some(new)) if old.signature == new.signature => Ok((old, new)),
            (Some(_), Some(_)) => Err("the two functions have different signatures"),
            (None, _) => Err("the source has no such function"),
            (_, None) => Err("the target has no such function"),
        }
        .map_err(Failure::unknown)?;
        let unproved = || Failure::unknown("the proof is of other functions").into();
        let pair = match self.import(old, new) {
            Ok(functions) => Pair::new(self, functions),
            Err(failure) => return search(Err(failure)).and_then(|_| Err(unproved())),
        };
        let facts = |name: &_| self.shared.facts(&self.joint, name);
        let [joint, target] = &self.dependencies;
        let key = || {
            Digest::of(&[
                &"check",
                &joint.digest(&self.joint, &pair.functions(), facts),
                &target.digest(self.target, &[], facts),
            ])
        };
        let prove = || pair.is_proved_by(&search(Ok(&pair))?).then_some(Verdict::Proved).ok_or_else(unproved);
        self.z3.reusing(key, prove).map(|_| Theorem(()))
    }

    /// The two functions, as versions of one function of the joint module.
    fn import(&self, old: &Function, new: &'m Function) -> Result<[Function; 2], Failure> {
        self.difference.as_ref().map_or(Ok(()), |it| Err(Failure::unknown(it)))?;
        if let Some(construct) = unmodelled(self.source, old).or_else(|| unmodelled(self.target, new)) {
            return Err(Failure::unknown(format!("there is no model of {construct}")));
        }
        let mut source = detached(self.source, old);
        // The target is given the source's attributes, and must not be held to this one if it has dropped it.
        if !new.attributes.params.iter().any(initializes) {
            drop_initializes(&mut source);
        }
        let mut target = import::as_version_of(&source, self.target, new);
        for Change { position, attribute, .. } in self.left_to_prove(old, new)? {
            let set = position.of_mut(&mut target.attributes);
            *set = set.with(attribute.clone());
        }
        self.compare_interfaces(old, new)?;
        let mut functions = [source, target];
        calls::drop_what_is_true(&self.joint, &self.effects, &mut functions);
        Ok(functions)
    }

    /// The attributes with a model that `new` gains. Any other change has to be plain from its body.
    fn left_to_prove<'f>(&self, old: &'f Function, new: &'f Function) -> Result<Vec<Change<'f>>, Failure> {
        let (with_model, others): (Vec<_>, Vec<_>) = changes(old, new).partition(|it| {
            it.position != Position::Function
                && is_modelled(it.attribute)
                && it.is_private(old)
                && old.linkage.is_exact()
        });
        if !others.is_empty() {
            let effects = self.target_effects.get_or_init(|| ModuleEffects::new(self.target));
            let mentions = &self.target_mentions;
            let must_progress = old.attributes.function.has("mustprogress");
            let inference =
                Inference { module: self.target, effects, mentions, function: new, must_progress };
            if let Some(change) = others.iter().find(|it| !inference.allows(it)) {
                return Err(Failure::unknown(format!("{change}, which is not shown to be right")));
            }
        }
        Ok(with_model.into_iter().filter(|it| it.is_gained).collect())
    }

    /// Checks that `new` can stand for `old`, and that the names in it mean what they do in the source.
    fn compare_interfaces(&self, old: &Function, new: &'m Function) -> Result<(), Failure> {
        if new.lost_assumptions {
            return Err(Failure::unknown("there is no model of the bundles of llvm.assume"));
        }
        if (old.linkage, &old.convention) != (new.linkage, &new.convention) {
            return Err(Failure::unknown("the target has another linkage or calling convention"));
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
        source.first_unlike(target, names).map_or(Ok(()), |name| {
            Err(Failure::unknown(format!("@{name} is not declared alike in the two modules")))
        })
    }
}
