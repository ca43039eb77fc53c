//! Memory is split so that an object which only this function can reach has a history of its own.
//!
//! Such an object is then untouched by events and by writes elsewhere, with no alias reasoning at all.

use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{Effects, Region, Root};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::Domain;
use veriptx_ir::{ConstantKind, Flags, Inst, IntPredicate, Op, OrderedMap, Type, Value};

use super::{Cell, Side, World};
use crate::model::Memory;
use crate::term::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Partition(u32);

impl Partition {
    /// Everything that has no partition of its own.
    pub const OPEN: Self = Self(0);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Alloca,
    /// One that is dead, and so holds poison, until its lifetime starts.
    MarkedAlloca,
    Byval,
    /// A `noalias` parameter. Ordinary calls cannot reach its object, but other threads can.
    Restricted,
    /// The same, of a kernel and `readonly`. No thread writes it.
    Frozen,
}

/// The roots that escape in neither function.
pub(crate) struct Partitions(OrderedMap<Root, Owner>);

/// The roots with a comparison or an offset whose result may depend on where they are.
fn compared_roots(side: &Side<'_>) -> Vec<Root> {
    use IntPredicate::*;
    let (function, root) = (side.function, |value| side.escapes().root(side.function, value));
    let may_stray = |&inst: &Inst| {
        matches!(function[inst].op, Op::Gep { .. }) && !function[inst].flags.contains(Flags::INBOUNDS)
    };
    let straying: FxHashSet<Root> =
        function.insts().filter(may_stray).filter_map(|it| root(it.into())).collect();
    let roots = |inst: Inst| {
        let Op::IntCompare { predicate, lhs, rhs } = function[inst].op else { return None };
        let ([a, b], is_null) =
            ([lhs, rhs].map(root), function.as_constant(rhs).is_some_and(|it| it.kind == ConstantKind::Zero));
        let stays = a.as_ref().is_some_and(|it| !straying.contains(it));
        let is_blind = match predicate {
            _ if !function[inst].flags.is_empty() => false,
            Eq | Ne => a == b || (is_null && stays && *function.type_of(rhs) == Type::PTR),
            Ult | Ule | Ugt | Uge => a == b && stays,
            _ => false,
        };
        (!is_blind).then_some([a, b])
    };
    // These are poison if the address wraps.
    let wrapping = function
        .insts()
        .filter(|it| may_stray(it) && !function[*it].flags.is_empty())
        .filter_map(|it| root(it.into()));
    function.insts().filter_map(roots).flatten().flatten().chain(wrapping).collect()
}

impl Partitions {
    pub(super) fn new(sides: [&Side<'_>; 2]) -> Self {
        let function = sides[0].function;
        let params = (0..function.signature.params.len() as u32).filter_map(|index| {
            let attributes = function.attributes.param(index as usize);
            let root = sides[0].escapes().root(function, Value::Param(index))?;
            let owner = match attributes.typed("byval") {
                Some(_) => Owner::Byval,
                None if function.is_kernel() && attributes.has("readonly") => Owner::Frozen,
                None => Owner::Restricted,
            };
            Some((root, owner))
        });
        let allocas = sides.iter().flat_map(|side| {
            let allocas =
                side.function.insts().filter(|&inst| matches!(side.function[inst].op, Op::Alloca { .. }));
            let is_marked = |inst| sides.iter().any(|side| side.marked.contains(&inst));
            allocas.map(move |inst| {
                (Root::Alloca(inst), if is_marked(inst) { Owner::MarkedAlloca } else { Owner::Alloca })
            })
        });
        // Objects that are not alive together may have one address.
        let compared: FxHashSet<Root> = sides.into_iter().flat_map(compared_roots).collect();
        let is_kept = |(root, owner): &(Root, Owner)| {
            sides.iter().all(|side| !side.escapes().has_escaped(root))
                && (*owner != Owner::MarkedAlloca || !compared.contains(root))
        };
        Self(params.chain(allocas).filter(is_kept).collect())
    }

    pub fn all(&self) -> impl Iterator<Item = Partition> + use<> {
        (0..=self.0.len() as u32).map(Partition)
    }

    /// The partition that `pointer` points into.
    pub fn of(&self, side: &Side<'_>, pointer: Value) -> Partition {
        let index = side.escapes().root(side.function, pointer).and_then(|root| self.0.get_index_of(&root));
        index.map_or(Partition::OPEN, |index| Partition(index as u32 + 1))
    }

    fn owner(&self, partition: Partition) -> Option<Owner> {
        Some(self.0[partition.index().checked_sub(1)?])
    }

    /// Whether it is an alloca that nothing else can see, so that any access to it is the function's own affair.
    pub fn is_private_alloca(&self, partition: Partition) -> bool {
        matches!(self.owner(partition), Some(Owner::Alloca | Owner::MarkedAlloca))
    }

    /// Whether it is such an alloca, and is alive on entry.
    pub fn starts_undef(&self, partition: Partition) -> bool {
        self.owner(partition) == Some(Owner::Alloca)
    }

    /// Whether other threads may write it.
    pub fn is_contested(&self, partition: Partition) -> bool {
        matches!(self.owner(partition), None | Some(Owner::Restricted))
    }

    /// Those whose span an event ends, because other threads may take their turn at them.
    pub(super) fn synchronised_by(&self, effects: Effects) -> Vec<Partition> {
        // A call that publishes only because it may not return gives no other thread a turn.
        let released = match effects.publishes {
            Region::Escaped | Region::LeftBehind => Region::Nothing,
            region => region,
        };
        match released.union(effects.changes) {
            Region::Nothing | Region::Operands => Vec::new(),
            Region::Escaped | Region::LeftBehind => vec![Partition::OPEN],
            Region::Space(_) | Region::Everything => self.restricted().chain([Partition::OPEN]).collect(),
        }
    }

    /// Those of `noalias` parameters that other threads may write.
    pub fn restricted(&self) -> impl Iterator<Item = Partition> {
        let params =
            self.0.values().take_while(|&&owner| !matches!(owner, Owner::Alloca | Owner::MarkedAlloca));
        (1..).zip(params).filter(|(_, owner)| **owner == Owner::Restricted).map(|(index, _)| Partition(index))
    }

    /// The partition whose `life` says if the objects of `partition` are alive.
    pub fn keeper(&self, partition: Partition) -> Partition {
        if matches!(self.owner(partition), Some(Owner::Restricted | Owner::Frozen)) {
            Partition::OPEN
        } else {
            partition
        }
    }
}

impl World<'_> {
    pub(super) fn initial_memory(&self, partition: Partition) -> Memory {
        self.memories.arbitrary(self.terms.apply(Name::Numbered("memory", partition.0), 32, &[]))
    }

    pub(super) fn initial_cells(&self, side: &Side<'_>) -> Vec<Cell> {
        let zero = self.terms.int(32, 0);
        let cell = |partition| Cell { memory: self.initial_memory(partition), life: zero, span: zero };
        let mut cells: Vec<Cell> = self.partitions.all().map(cell).collect();
        let marked = side.function.insts().filter_map(|inst| {
            match (&side.function[inst].op, side.function[inst].op.intrinsic()) {
                (Op::Call(call), Some(Kind::LifetimeStart | Kind::LifetimeEnd)) => {
                    Some(self.partitions.of(side, call.args[0]))
                }
                _ => None,
            }
        });
        for partition in marked.chain([Partition::OPEN]) {
            cells[partition.index()].life = self.terms.apply(Name::Numbered("life", partition.0), 32, &[]);
        }
        cells
    }
}
