//! The walk that the proofs of IR and of PTX share: each block once, and each cycle in one arbitrary iteration.
//!
//! What holds on the edges into a cycle, and again on its back edges, holds in every iteration. That is the only induction.

use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{Cycle, Cycles, Visit};
use veriptx_ir::semantics::Domain;
use veriptx_ir::{Block, Op};

use crate::term::{Term, Terms};
use crate::verdict::Outcome;

/// With the state on leaving a block, whose `reach` is the condition for taking the edge.
pub(crate) struct Edge<S> {
    pub from: Block,
    pub to: Block,
    pub state: S,
}

/// How a block is come to.
pub(crate) enum Arrival<S> {
    /// It is the function's first.
    Start,
    Edges(Vec<Edge<S>>),
    /// It starts an arbitrary iteration, in this state.
    Iteration(S),
}

/// Some blocks, each with the state in which it is come to.
pub(crate) type Onward<S> = Outcome<Vec<(Block, S)>>;

pub(crate) trait Walker {
    type State;

    /// Goes from the `edges` into `cycle` to the start of an arbitrary iteration, at each of its entries.
    fn enter(&mut self, cycles: &Cycles, cycle: Cycle, edges: Vec<Edge<Self::State>>) -> Onward<Self::State>;

    /// Runs `block`, and gives its edges.
    fn visit(&mut self, block: Block, arrival: Arrival<Self::State>) -> Onward<Self::State>;

    /// Ends that iteration, on its back `edges`.
    fn repeat(&mut self, cycles: &Cycles, cycle: Cycle, edges: Vec<Edge<Self::State>>) -> Outcome;
}

pub(crate) fn walk<W: Walker>(walker: &mut W, cycles: &Cycles) -> Outcome {
    let (mut forward, mut back) =
        (FxHashMap::<Block, Vec<_>>::default(), FxHashMap::<Cycle, Vec<_>>::default());
    let mut starts = FxHashMap::default();
    for &visit in cycles.walk() {
        match visit {
            Visit::Enter(cycle) => {
                let edges = cycles[cycle].entries.iter().filter_map(|entry| forward.remove(entry)).flatten();
                starts.extend(walker.enter(cycles, cycle, edges.collect())?);
            }
            Visit::Block(from) => {
                let arrival = starts
                    .remove(&from)
                    .map(Arrival::Iteration)
                    .or_else(|| forward.remove(&from).map(Arrival::Edges));
                for (to, state) in walker.visit(from, arrival.unwrap_or(Arrival::Start))? {
                    let edges = match cycles.entered_at(to).filter(|_| cycles.is_back_edge(from, to)) {
                        Some(cycle) => back.entry(cycle).or_default(),
                        None => forward.entry(to).or_default(),
                    };
                    edges.push(Edge { from, to, state });
                }
            }
            Visit::Leave(cycle) => walker.repeat(cycles, cycle, back.remove(&cycle).unwrap_or_default())?,
        }
    }
    Ok(())
}

/// Where `terminator` may go, each with its condition, if its operand has these `bits`. A default comes last.
pub(crate) fn exits(t: &Terms, terminator: &Op, bits: Term) -> Vec<(Block, Term)> {
    match *terminator {
        Op::Jump { target } => vec![(target, Term::TRUE)],
        Op::Branch { then, otherwise, .. } => vec![(then, bits), (otherwise, t.not(bits))],
        Op::Switch { default, ref cases, .. } => {
            let mut exits =
                Vec::from_iter(cases.iter().map(|(case, to)| (*to, t.eq(bits, t.constant(case.clone())))));
            exits.push((default, t.not(t.any(exits.iter().map(|exit| exit.1)))));
            exits
        }
        _ => Vec::new(),
    }
}
