//! `mldst-motion`: two stores to one place, on the two ways to a join, become one store after it. A store that one way of
//! a branch overwrites goes to the other.

use veriptx_ir::analysis::Flow;
use veriptx_ir::{Block, Function, Inst, InstData, Op, Value};
use veriptx_verify::Rule;

use crate::analysis::alias::Clobbers;
use crate::passes::builder::Builder;
use crate::passes::{Context, Pass, graph};
use crate::rewrite::{Edit, Proposal};

/// How many accesses a store may pass.
const MAX_ACCESSES: usize = 16;

pub struct StoreMotion;

struct Stores<'a> {
    clobbers: Clobbers<'a>,
    flow: &'a Flow,
}

/// A plain store, with its pointer and its value.
type Store = (Inst, Value, Value);

impl Stores<'_> {
    fn accesses(&self, block: Block) -> impl DoubleEndedIterator<Item = Inst> {
        let insts = self.clobbers.function[block].insts.iter().copied();
        insts.filter(|&it| self.clobbers.aliasing.footprint(it).matters())
    }

    fn store(&self, inst: Inst) -> Option<Store> {
        let Op::Store { pointer, value, access } = self.clobbers.function[inst].op else { return None };
        access.is_plain().then_some((inst, pointer, value))
    }

    /// Whether `store` may pass `other`.
    fn may_pass(&self, store: Inst, other: Inst) -> bool {
        self.clobbers.place(other).is_some()
            && self.clobbers.misses(other, store)
            && !self.clobbers.may_read(other, store)
    }

    /// The stores among `accesses` that may pass all those before them.
    fn unhindered(&self, accesses: impl Iterator<Item = Inst>) -> Vec<Store> {
        let all = Vec::from_iter(accesses.take(MAX_ACCESSES));
        let is_free = |&(at, &store): &(usize, &Inst)| all[..at].iter().all(|&it| self.may_pass(store, it));
        all.iter().enumerate().filter(is_free).filter_map(|it| self.store(*it.1)).collect()
    }

    fn last(&self, block: Block) -> Vec<Store> {
        self.unhindered(self.accesses(block).rev())
    }

    /// The one of `others` that writes just the bytes of `store`.
    fn partner(&self, store: Store, others: &[Store]) -> Option<Store> {
        let ty = |it: &Store| self.clobbers.function.type_of(it.2);
        others.iter().copied().find(|it| it.1 == store.1 && ty(it) == ty(&store))
    }

    /// A store for each way to `join`, which nothing can tell from one at its start.
    fn joinable(&self, join: Block) -> Option<[(Block, Store); 2]> {
        let cfg = &self.flow.cfg;
        let &[a, b] = cfg.predecessors(join) else { return None };
        graph::has_single_edges(self.clobbers.function, &[a, b], join).then_some(())?;
        let [arm, other] = if cfg.successors(a).len() == 1 { [a, b] } else { [b, a] };
        (cfg.successors(arm) == [join] && !self.flow.starts_cycle(join)).then_some(())?;
        // If the other is the fork, its store is dead on the way through the arm.
        let overwriters = match cfg.successors(other).len() {
            1 => None,
            2 if cfg.predecessors(arm) == [other] => Some(self.unhindered(self.accesses(arm))),
            _ => return None,
        };
        let (ours, theirs) = (self.last(arm), self.last(other));
        let is_shared = |it: &&Store| overwriters.as_ref().is_none_or(|all| all.contains(it));
        ours.iter()
            .filter(is_shared)
            .find_map(|&it| Some([(arm, it), (other, self.partner(it, &theirs)?)]))
            .map(|mut pair| {
                pair.rotate_left((arm != a).into());
                pair
            })
    }

    /// A store of `fork` that one way overwrites, and the other way.
    fn sinkable(&self, fork: Block) -> Option<(Store, Block)> {
        let cfg = &self.flow.cfg;
        let &[a, b] = cfg.successors(fork) else { return None };
        [[a, b], [b, a]].into_iter().find_map(|[dead, live]| {
            [dead, live].iter().all(|&it| cfg.predecessors(it) == [fork]).then_some(())?;
            let overwriters = self.unhindered(self.accesses(dead));
            // One that has neighbours may become part of a wider store, and so costs nothing where it is.
            let is_alone = |store| {
                self.accesses(fork).all(|it| it == store || self.clobbers.distance(it, store).is_none())
            };
            let is_dead = |&it: &Store| self.partner(it, &overwriters).is_some() && is_alone(it.0);
            Some((self.last(fork).into_iter().find(is_dead)?, live))
        })
    }
}

/// Takes `stores` out, and stores at the start of `block` what each would have on its way there.
fn sink(
    function: &mut Function,
    proposal: &mut Proposal,
    stores: &[(Block, Store)],
    block: Block,
) -> Vec<Edit> {
    let (_, (first, pointer, mut value)) = stores[0];
    let accesses = stores.iter().filter_map(|it| function[it.1.0].op.access()).map(|it| *it.1);
    let access = accesses.min_by_key(|it| it.align).expect("they are stores");
    let mut edits = Vec::from_iter(stores.iter().map(|it| Edit::Erase(it.1.0)));
    if stores.iter().any(|it| it.1.2 != value) {
        let incoming = stores.iter().map(|it| (it.0, it.1.2)).collect();
        let phi = function.create_inst(InstData::new(Op::Phi { incoming }, function.type_of(value).clone()));
        edits.push(Edit::Insert { inst: phi, before: function[block].insts[0] });
        value = phi.into();
    }
    let (ty, before) = (function[first].ty.clone(), function[block].insts[function.phis(block).count()]);
    let inst = Builder::new(function, first).insert(Op::Store { pointer, value, access }, ty);
    edits.push(Edit::Insert { inst, before });
    proposal.hints.sinks(inst, stores.iter().map(|it| it.1.0).collect());
    edits
}

impl Pass for StoreMotion {
    fn name(&self) -> &'static str {
        "mldst-motion"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow) = (Proposal::by_rule(Rule::Replace), context.flow(function));
        if flow.blocks().len() < 3 || function.layout.len() != flow.blocks().len() {
            return proposal;
        }
        let (rule, plans) = context.with_aliasing(function, |clobbers| {
            let (stores, blocks) = (Stores { clobbers, flow: &flow }, flow.blocks().iter());
            let joins =
                Vec::from_iter(blocks.clone().filter_map(|&it| Some((stores.joinable(it)?.to_vec(), it))));
            let sunk =
                blocks.filter_map(|&fork| stores.sinkable(fork).map(|(it, live)| (vec![(fork, it)], live)));
            // A join saves a store, so those go first.
            if joins.is_empty() { ("sunk", sunk.collect()) } else { ("joined", joins) }
        });
        let mut edits = Vec::new();
        for (stores, block) in plans {
            if proposal.may(context, rule, stores[0].1.0) {
                edits.extend(sink(function, &mut proposal, &stores, block));
            }
        }
        proposal.edit(function, &edits);
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["joined", "sunk"]
    }

    fn rounds(&self) -> usize {
        6
    }
}
