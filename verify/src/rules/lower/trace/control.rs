//! Control flow: branches, joins, loops and returns.
//!
//! A cycle with several entries is a loop that also carries the number of the entry at which each iteration starts.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{Cfg, Cycle, Cycles, Visit};
use veriptx_ir::semantics::Domain;
use veriptx_ir::{Block, Inst, Op, Value};

use super::{Action, Carried, Definition, Tracer};
use crate::rules::lower::data::{Data, Lane, Lanes};
use crate::symbolic::Point;
use crate::term::{Term, Terms};
use crate::verdict::Outcome;

/// How many cases a back end may test in turn, before it takes the default.
const MAX_CHAIN: usize = 8;

/// The block that an edge leaves, and the point on it.
pub(super) type Edge = (Block, Point);
/// What a phi takes from each predecessor.
pub(super) type Incoming = FxHashMap<Block, Value>;

#[derive(Default)]
struct Frontier {
    forward: FxHashMap<Block, Vec<Edge>>,
    back: FxHashMap<Block, Vec<Edge>>,
    /// Where the current iteration is, if it starts at each entry of its cycle.
    entries: FxHashMap<Block, Point>,
    returns: Vec<(Point, Data)>,
}

impl Terms {
    /// The order of edges differs between the two functions, so joins are built in that of their conditions.
    pub(in crate::rules::lower) fn joined(&self, mut arms: Vec<(Term, Term)>) -> Term {
        if arms.iter().any(|arm| arm.0 != Term::FALSE) {
            arms.retain(|arm| arm.0 != Term::FALSE);
        }
        arms.sort();
        self.cases(arms.into_iter())
    }

    pub(in crate::rules::lower) fn reached(&self, mut edges: Vec<Term>) -> Term {
        edges.sort();
        self.any(edges.into_iter().rev())
    }
}

impl Tracer<'_> {
    pub(super) fn walk(&mut self) -> Outcome {
        let (cycles, mut frontier) = (Cycles::new(&Cfg::new(self.function)), Frontier::default());
        let mut positions = SecondaryMap::<Block, usize>::new();
        for (position, step) in cycles.walk().iter().enumerate() {
            if let &Visit::Block(block) = step {
                positions[block] = if self.is_source() { position } else { block.index() };
            }
        }
        // In the order in which a back end is likely to write them.
        let entries = |cycle: Cycle| {
            let mut entries = cycles[cycle].entries.clone();
            entries.sort_by_key(|&block| positions[block]);
            entries
        };
        for &step in cycles.walk() {
            match step {
                Visit::Enter(cycle) => self.enter(&entries(cycle), &mut frontier)?,
                Visit::Block(block) => self.visit(block, &cycles, &mut frontier)?,
                Visit::Leave(cycle) => self.repeat(&entries(cycle), &mut frontier)?,
            }
        }
        let Some((_, first)) = frontier.returns.first() else { return Ok(()) };
        self.join(frontier.returns.iter().map(|it| it.0));
        let piece = |(start, lane): (u64, Lane)| {
            let width = self.t.width(lane.bits);
            let arms = frontier.returns.iter().map(|(at, data)| (at.reach, data.lane(self.t, start, width)));
            (start, self.choose_lane(&arms.collect::<Vec<_>>()))
        };
        let mut result = Data::new(first.width, first.pieces().map(piece).collect::<Vec<_>>());
        result.extension = first.extension;
        self.act(Action::Return(result));
        Ok(())
    }

    fn choose(&mut self, arms: Vec<(Term, Term)>) -> Term {
        match arms[0].1 {
            first if arms.iter().all(|arm| arm.1 == first) => first,
            _ if self.is_source() => {
                let (count, joined) = (self.t.count(), self.t.joined(arms.clone()));
                self.trace
                    .definitions
                    .extend((joined.index() >= count).then_some((joined, Definition::Join(arms))));
                joined
            }
            first => self.define(self.t.width(first), Definition::Join(arms)),
        }
    }

    fn choose_lane(&mut self, arms: &[(Term, Lane)]) -> Lane {
        let mut part =
            |get: fn(&Lane) -> Term| self.choose(arms.iter().map(|arm| (arm.0, get(&arm.1))).collect());
        Lane { bits: part(|it| it.bits), poison: part(|it| it.poison), undef: part(|it| it.undef) }
    }

    pub(super) fn join(&mut self, points: impl Iterator<Item = Point>) {
        let arms: Vec<_> = points.map(|at| (at.reach, at.last)).collect();
        let edges: Vec<_> = arms.iter().map(|arm| arm.0).collect();
        let reach = match edges.len() == 1 || self.is_source() {
            true => self.t.reached(edges),
            false => self.define(1, Definition::Any(edges)),
        };
        self.at = Point { reach, last: self.choose(arms) };
    }

    /// Goes to where `edges` meet, and gives the values of the phis there.
    fn arrive(&mut self, block: Block, edges: Vec<Edge>) -> Outcome<Vec<(Inst, Lanes)>> {
        let function = self.function;
        let incoming = |phi: Inst| match &function[phi].op {
            Op::Phi { incoming } => incoming.iter().copied().collect(),
            _ => Incoming::default(),
        };
        let incoming: Vec<Incoming> = function.phis(block).map(incoming).collect();
        let edges = self.join_cases(block, edges, &incoming);
        self.join(edges.iter().map(|edge| edge.1));
        self.inst = None;
        self.line =
            function[block].insts.iter().map(|&inst| function[inst].line).find(|&it| it != 0).unwrap_or(0);
        let mut phis = Vec::new();
        for (phi, incoming) in function.phis(block).zip(&incoming) {
            let arm = |(from, at): &Edge| {
                let mut lanes = self.operand(incoming[from])?;
                self.settle_undefined(phi, &mut lanes);
                Ok((at.reach, lanes))
            };
            let arms = edges.iter().map(arm).collect::<Outcome<Vec<_>>>()?;
            let lane =
                |index| self.choose_lane(&arms.iter().map(|arm| (arm.0, arm.1[index])).collect::<Vec<_>>());
            phis.push((phi, (0..arms[0].1.len()).map(lane).collect()));
        }
        // A back end numbers its registers in the order of the source, which settles a tie between two guesses.
        if !self.is_source() {
            phis.sort_by_key(|(phi, _)| function[*phi].name.as_ref().map(|name| (name.len(), name.as_str())));
        }
        Ok(phis)
    }

    /// Goes to where the edges into all of a cycle's `entries` meet. Gives the number of the entry that is taken, if there
    /// are several, and then the phis of each. Those of an entry that is not taken are not used, and may be anything.
    fn arrive_at_any(
        &mut self,
        entries: &[Block],
        edges: &mut FxHashMap<Block, Vec<Edge>>,
    ) -> Outcome<Vec<(Option<Inst>, Lanes)>> {
        let (mut carried, mut points) = (Vec::new(), Vec::new());
        for &entry in entries {
            let phis = self.arrive(entry, edges.remove(&entry).unwrap_or_default())?;
            carried.extend(phis.into_iter().map(|(phi, lanes)| (Some(phi), lanes)));
            points.push(self.at);
        }
        if entries.len() > 1 {
            let taken =
                self.choose(points.iter().zip(0..).map(|(at, it)| (at.reach, self.t.int(32, it))).collect());
            carried.insert(0, (None, [Lane::of(taken)].into()));
            self.join(points.into_iter());
        }
        Ok(carried)
    }

    fn enter(&mut self, entries: &[Block], frontier: &mut Frontier) -> Outcome {
        let (t, mut carried) = (self.t, Vec::new());
        for (phi, lanes) in self.arrive_at_any(entries, &mut frontier.forward)? {
            let space = phi.and_then(|it| self.space_of(it.into()));
            let any = |&first: &Lane| {
                let now = t.unknown(t.width(first.bits));
                carried.push(Carried { now, first, next: first, space });
                Lane::of(now)
            };
            let lanes = lanes.iter().map(any).collect();
            if let Some(phi) = phi {
                self.give(phi, lanes);
            }
        }
        let (index, taken) = (self.trace.loops.len(), carried.first().map(|it| it.now));
        self.trace.loops.push(carried);
        self.act(Action::Enter(index));
        self.open_loops.push(index);
        if let (Some(taken), [_, _, ..]) = (taken, entries) {
            self.trace.entries.insert(index, entries.len());
            for (&entry, number) in entries.iter().zip(0..) {
                let reach = t.and(self.at.reach, t.eq(taken, t.int(32, number)));
                frontier.entries.insert(entry, Point { reach, ..self.at });
            }
        }
        Ok(())
    }

    fn repeat(&mut self, entries: &[Block], frontier: &mut Frontier) -> Outcome {
        let lanes = self.arrive_at_any(entries, &mut frontier.back)?.into_iter().flat_map(|it| it.1);
        let index = self.open_loops.pop().expect("a loop is entered before it is left");
        for (carried, next) in self.trace.loops[index].iter_mut().zip(lanes) {
            carried.next = next;
            let definition = Definition::Carried { first: carried.first.bits, next: next.bits };
            self.trace.definitions.insert(carried.now, definition);
        }
        self.act(Action::Repeat(index));
        Ok(())
    }

    fn visit(&mut self, block: Block, cycles: &Cycles, frontier: &mut Frontier) -> Outcome {
        let function = self.function;
        if let Some(edges) = frontier.forward.remove(&block) {
            self.arrive(block, edges)?.into_iter().for_each(|(phi, lanes)| self.give(phi, lanes));
        }
        self.at = frontier.entries.remove(&block).unwrap_or(self.at);
        self.arrays.retain(|array, _| matches!(array, Value::Param(_)));
        let Some((&terminator, body)) = function[block].insts.split_last() else { return Ok(()) };
        body[function.phis(block).count()..].iter().try_for_each(|&inst| self.step(inst))?;

        (self.inst, self.line) = (Some(terminator), function[terminator].line);
        let exits = self.exits(block, frontier)?;
        for &(to, condition) in &exits {
            let (reach, is_back) = (self.t.and(self.at.reach, condition), cycles.is_back_edge(block, to));
            let edges = if is_back { &mut frontier.back } else { &mut frontier.forward };
            edges.entry(to).or_default().push((block, Point { reach, ..self.at }));
            match function[terminator].op {
                Op::Branch { .. } if !self.is_source() => _ = self.trace.tests.insert(reach, vec![condition]),
                Op::Switch { default, .. } if self.is_source() => {
                    let missed = exits.iter().filter(|_| to == default).map(|exit| self.t.not(exit.1));
                    for test in missed.take(MAX_CHAIN).chain([condition]) {
                        self.trace.tests.entry(test).or_default().push(reach);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn exits(&mut self, block: Block, frontier: &mut Frontier) -> Outcome<Vec<(Block, Term)>> {
        let t = self.t;
        Ok(match *self.function.terminator(block) {
            Op::Return { value } => {
                let result = value.map(|value| self.result(value)).transpose()?;
                frontier.returns.push((self.at, result.unwrap_or_default()));
                Vec::new()
            }
            Op::Jump { target } => vec![(target, Term::TRUE)],
            Op::Branch { condition, then, otherwise } => {
                let condition = self.scalar(condition)?;
                let taken = if self.is_source() {
                    condition.bits
                } else {
                    self.define(1, Definition::Like(condition.bits))
                };
                self.act(Action::Branch { condition, taken });
                vec![(then, taken), (otherwise, t.not(taken))]
            }
            Op::Switch { value, default, ref cases } => {
                let value = self.scalar(value)?;
                let mut exits: Vec<_> = cases
                    .iter()
                    .map(|(case, to)| (*to, t.eq(value.bits, t.constant(case.clone()))))
                    .collect();
                match (self.switches[block], exits.first()) {
                    _ if !self.is_source() => {}
                    (Some(switch), _) => _ = self.trace.switches.insert(switch, [self.at.reach, value.bits]),
                    (_, Some(&(_, taken))) => self.act(Action::Branch { condition: value.map(taken), taken }),
                    _ => {}
                }
                exits.push((default, t.not(t.any(exits.iter().map(|exit| exit.1)))));
                exits
            }
            _ => {
                self.require(Term::FALSE);
                self.trace.dead_ends.insert(self.at);
                Vec::new()
            }
        })
    }
}
