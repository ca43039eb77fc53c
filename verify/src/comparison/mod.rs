//! Two functions that share no ids, and that no pass stands behind.
//!
//! A search brings them into like shapes, and pairs their instructions. Each of its steps is checked by [`Pair`].

mod import;
pub(crate) mod internal;
mod marks;
mod pair;
mod pairing;

use std::sync::OnceLock;

use veriptx_ir::analysis::{Mentions, ModuleEffects, SharedObjects};
use veriptx_ir::wellformed::{self, Malformed};
use veriptx_ir::{Call, Function, Module, Op, OrderedSet, Type, Value};
use veriptx_syntax::routines::expand_masked;

pub use self::pair::{Pair, Refinement, Reshape, Shape};
pub use self::pairing::Pairing;
use crate::rules::interface::attributes::{Change, Position, changes};
use crate::rules::interface::dependencies::Dependencies;
use crate::rules::interface::inferred::Inference;
use crate::rules::interface::manifest::Manifest;
use crate::rules::interface::metadata::{detached, has_distinct_tag};
use crate::rules::interface::{drop_initializes, initializes};
use crate::solver::{Digest, Z3};
use crate::symbolic::is_modelled;
use crate::{Failure, Theorem, Verdict, unmodelled};

fn has_model(old: &Function, change: &Change<'_>) -> bool {
    change.position != Position::Function
        && is_modelled(change.attribute)
        && change.is_private(old)
        && old.linkage.is_exact()
}

/// Whether each mask is plainly neither `undef` nor poison. A mask may be, and a branch may not.
fn has_defined_masks(function: &Function) -> bool {
    let is_defined = |&value: &Value| match (value, function.as_constant(value)) {
        _ if *function.type_of(value).scalar() != Type::BOOL => true,
        (_, Some(mask)) => {
            (0..mask.ty.lane_count()).all(|lane| mask.member(lane).is_some_and(|it| it.as_int().is_some()))
        }
        (Value::Param(index), _) => function.attributes.param(index as usize).has("noundef"),
        _ => matches!(function.definition(value), Some(Op::Freeze { .. })),
    };
    masked_calls(function).all(|call| call.args.iter().all(is_defined))
}

fn masked_calls(function: &Function) -> impl Iterator<Item = &Call> {
    let calls = function.insts().filter_map(|inst| function[inst].op.as_call());
    calls.filter(|call| call.callee.name().is_some_and(|it| it.starts_with("llvm.masked.")))
}

fn modelled_changes<'f>(old: &'f Function, new: &'f Function) -> impl Iterator<Item = Change<'f>> {
    changes(old, new).filter(|it| has_model(old, it))
}

/// Compares functions of one module with those of another, which may be the same. Threads may share it.
///
/// A call is taken to be to the source module's function of that name, so a verdict on a caller holds once its
/// callees are proved too. That on an [internal] function may rest on those of its callers.
pub struct Comparison<'m> {
    source: &'m Module,
    target: &'m Module,
    z3: &'m Z3,
    /// The source module, with the declarations that only the target has.
    joint: Module,
    effects: ModuleEffects,
    shared: SharedObjects,
    target_effects: OnceLock<ModuleEffects>,
    source_mentions: Mentions<'m>,
    target_mentions: Mentions<'m>,
    /// The source, with plain accesses for its masked ones.
    unmasked: OnceLock<Module>,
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
            source_mentions: Mentions::new(source),
            target_mentions: Mentions::new(target),
            unmasked: OnceLock::new(),
            difference: manifests.as_ref().and_then(|[source, target]| source.difference(target)),
            manifests,
            dependencies: Default::default(),
        })
    }

    /// The module that the functions of a [`Pair`] are in.
    pub fn joint(&self) -> (&Module, &ModuleEffects, &SharedObjects) {
        (&self.joint, &self.effects, &self.shared)
    }

    /// Whether the target's function of this name may rely on what its callers pass, and on what they do not use.
    pub fn rests_on_callers(&self, name: &str) -> bool {
        let both = self.source.functions.get(name).zip(self.target.functions.get(name));
        both.is_some_and(|(old, new)| self.is_in_sight(old, new))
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
        let has_masks = |it| masked_calls(it).next().is_some();
        let mut source = match has_masks(old) && !has_masks(new) && has_defined_masks(old) {
            true => detached(
                self.source,
                &self.unmasked.get_or_init(|| expand_masked(self.source).into_owned()).functions[&old.name],
            ),
            false => detached(self.source, old),
        };
        let is_in_sight = self.is_in_sight(old, new);
        if is_in_sight {
            self.specialise(&mut source, new);
        }
        // The target is given the source's attributes, and must not be held to this one if it has dropped it.
        if !new.attributes.params.iter().any(initializes) {
            drop_initializes(&mut source);
        }
        let mut target = import::as_version_of(&source, self.target, new);
        for Change { position, attribute, .. } in self.left_to_prove(old, new)? {
            // What a caller shows of a `byval` argument says nothing of the copy.
            let is_assumed = is_in_sight
                && matches!(position, Position::Param(index) if old.attributes.param(index as usize).pointee().is_none());
            for function in [&mut target].into_iter().chain(is_assumed.then_some(&mut source)) {
                let set = position.of_mut(&mut function.attributes);
                *set = set.with(attribute.clone());
            }
        }
        self.compare_interfaces(old, new)?;
        let mut functions = [source, target];
        self.adapt_calls(&mut functions)?;
        marks::drop_what_is_true(&self.joint, &self.effects, &mut functions);
        Ok(functions)
    }

    /// The attributes with a model that `new` gains. Any other change has to be plain from its body.
    fn left_to_prove<'f>(&self, old: &'f Function, new: &'f Function) -> Result<Vec<Change<'f>>, Failure> {
        let others = Vec::from_iter(changes(old, new).filter(|it| !has_model(old, it)));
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
        Ok(modelled_changes(old, new).filter(|it| it.is_gained).collect())
    }

    /// Checks that `new` can stand for `old`, and that the names in it mean what they do in the source.
    fn compare_interfaces(&self, old: &Function, new: &'m Function) -> Result<(), Failure> {
        if new.lost_assumptions {
            return Err(Failure::unknown("there is no model of the bundles of llvm.assume"));
        }
        if has_distinct_tag(self.target, new) {
            return Err(Failure::unknown("there is no model of a `!tbaa` with a `distinct` node"));
        }
        let may_be_called_alike =
            self.is_in_sight(old, new) && internal::may_change_convention(&self.target_mentions, old, new);
        if old.linkage != new.linkage || (old.convention != new.convention && !may_be_called_alike) {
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
