//! The assumptions of the model that a verdict rests on. `docs/proved.md` explains each.
//!
//! A function is given every assumption that anything in it or in its callees could bring into a proof. So the list may
//! be longer than the proof needed, and is never shorter.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Function, InstData, Module, Op, Symbol, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Premise {
    NoDataRaces,
    NoUndefInputs,
    IntegerPointers,
    GlobalKernelArguments,
    RestrictArguments,
    RepeatableNans,
    DeclaredAttributes,
    OneDefinition,
    UnwrittenInvariants,
}

impl Premise {
    /// Its name in a report.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    pub fn description(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::NoDataRaces => ("no-data-races", "Plain accesses are free of data races."),
            Self::NoUndefInputs => {
                ("no-undef-inputs", "Arguments, memory on entry, and what other code produces hold no undef.")
            }
            Self::IntegerPointers => (
                "integer-pointers",
                "A pointer made from an integer reaches the one object at its address, which no other comes to have meanwhile.",
            ),
            Self::GlobalKernelArguments => (
                "global-kernel-arguments",
                "The generic pointers that a kernel is passed point to global memory.",
            ),
            Self::RestrictArguments => (
                "restrict-arguments",
                "While a kernel runs, no thread writes what a noalias argument reads, except through that argument.",
            ),
            Self::RepeatableNans => (
                "repeatable-nans",
                "A float operation gives the same NaN each time that it has the same operands, in either order if it commutes.",
            ),
            Self::DeclaredAttributes => (
                "declared-attributes",
                "The attributes of a function whose body is not known are true, and it takes no stack memory as invariant.",
            ),
            Self::OneDefinition => (
                "one-definition",
                "Every copy of an _odr function or constant means the same as this module's.",
            ),
            Self::UnwrittenInvariants => (
                "unwritten-invariants",
                "Memory that a load takes as invariant is not written, even with the value that it holds.",
            ),
        }
    }
}

impl Serialize for Premise {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Those of each function of a module.
pub(crate) struct Premises(FxHashMap<Symbol, BTreeSet<Premise>>);

impl Premises {
    pub fn new(module: &Module) -> Self {
        let mut callers: FxHashMap<&Symbol, Vec<&Symbol>> = FxHashMap::default();
        let mut pending = Vec::new();
        for function in module.definitions() {
            let mut own = BTreeSet::from_iter(of_parameters(function));
            for data in function.insts().map(|inst| &function[inst]) {
                own.extend(of_instruction(module, function, data));
                if let Some(callee) = data.op.as_call().and_then(|call| call.callee.name()) {
                    callers.entry(callee).or_default().push(&function.name);
                }
            }
            pending.extend(own.into_iter().map(|premise| (&function.name, premise)));
        }
        let mut all: FxHashMap<Symbol, BTreeSet<Premise>> = FxHashMap::default();
        while let Some((name, premise)) = pending.pop() {
            if all.entry(name.clone()).or_default().insert(premise) {
                pending.extend(callers.get(name).into_iter().flatten().map(|&caller| (caller, premise)));
            }
        }
        Self(all)
    }

    pub fn of(&self, function: &str) -> impl Iterator<Item = Premise> {
        self.0.get(function).into_iter().flatten().copied()
    }
}

fn those_that_apply<const N: usize>(table: [(Premise, bool); N]) -> impl Iterator<Item = Premise> {
    table.into_iter().filter_map(|(premise, applies)| applies.then_some(premise))
}

fn of_parameters(function: &Function) -> impl Iterator<Item = Premise> {
    let (types, is_kernel) = (&function.signature.params, function.is_kernel());
    those_that_apply([
        (Premise::NoUndefInputs, !types.is_empty()),
        (Premise::GlobalKernelArguments, is_kernel && types.contains(&Type::PTR)),
        (
            Premise::RestrictArguments,
            is_kernel && function.attributes.params.iter().any(|it| it.has("noalias")),
        ),
    ])
}

fn of_instruction(module: &Module, function: &Function, data: &InstData) -> impl Iterator<Item = Premise> {
    let (op, call) = (&data.op, data.op.as_call());
    let only_computes = matches!(op.intrinsic(), Some(Kind::Integer(_) | Kind::Pure | Kind::Register(_)));
    let touches_memory = op.access().is_some() || (call.is_some() && !only_computes);
    let callee = call.and_then(|call| module.functions.get(call.callee.name()?));
    let is_known =
        op.intrinsic().is_some() || callee.is_some_and(|it| it.has_body() && it.linkage.is_exact());
    let is_a_copy = |linkage: veriptx_ir::Linkage| !linkage.is_exact() && !linkage.is_replaceable();
    let mut names_a_copy = callee.is_some_and(|it| is_a_copy(it.linkage));
    for constant in op.operands().into_iter().filter_map(|&operand| function.as_constant(operand)) {
        constant.for_each_global(|name| {
            names_a_copy |= module.globals.get(name).is_some_and(|it| is_a_copy(it.linkage));
        });
    }
    let makes_float =
        data.ty.scalar().float_kind().is_some() && !matches!(op, Op::Load { .. } | Op::Phi { .. });
    those_that_apply([
        (Premise::NoDataRaces, touches_memory),
        (Premise::NoUndefInputs, touches_memory),
        (Premise::IntegerPointers, touches_memory),
        (Premise::RepeatableNans, makes_float),
        (Premise::DeclaredAttributes, call.is_some() && !is_known),
        (Premise::OneDefinition, names_a_copy),
        (Premise::UnwrittenInvariants, touches_memory && !matches!(op, Op::Load { .. })),
    ])
}
