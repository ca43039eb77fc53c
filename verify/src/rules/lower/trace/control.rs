//! Control flow: branches, joins, loops and returns.
//!
//! A cycle with several entries is a loop that also carries the number of the entry at which each iteration starts.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{Cfg, Cycle, Cycles, Visit};
use veriptx_ir::semantics::Domain;
use veriptx_ir::{Block, Inst, Op, Type, Value};

use super::{Action, Carried, Definition, Tracer};
use crate::rules::lower::data::{Data, Lane, Lanes};
use crate::symbolic::Point;
use crate::symbolic::walk::{self, Arrival, Onward, Walker};
use crate::term::{Term, Terms};
use crate::verdict::Outcome;

/// How many cases a back end may test in turn, before it takes the default.
const MAX_CHAIN: usize = 8;

/// The block that an edge leaves, and the point on it.
pub(super) type Edge = (Block, Point);
/// What a phi takes from each predecessor.
pub(super) type Incoming = FxHashMap<Block, Value>;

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
        walk::walk(self, &Cycles::new(&Cfg::new(self.function)))?;
        let returns = std::mem::take(&mut self.returns);
        let Some((_, first)) = returns.first() else { return Ok(()) };
        self.join(returns.iter().map(|it| it.0));
        let piece = |(start, lane): (u64, Lane)| {
            let width = self.t.width(lane.bits);
            let arms = returns.iter().map(|(at, data)| (at.reach, data.lane(self.t, start, width)));
            (start, self.choose_lane(&arms.collect::<Vec<_>>()))
        };
        let mut result = Data::new(first.width, first.pieces().map(piece).collect::<Vec<_>>());
        result.extension = first.extension;
        self.act(Action::Return(result));
        Ok(())
    }

    pub(super) fn choose(&mut self, arms: Vec<(Term, Term)>) -> Term {
        match arms[0].1 {
            first if arms.iter().all(|arm| arm.1 == first) => first,
            _ if self.is_source() => {
                let (count, joined) = (self.t.count(), self.t.joined(arms.clone()));
                self.trace
                    .definitions
                    .extend((joined.index() >= count).then_some((joined, Definition::Join(arms))));
                joined
            }
            first => {
                let is_of_ways = arms.iter().map(|it| it.0).eq(self.ways.iter().map(|it| it.0));
                let join = self.define(self.t.width(first), Definition::Join(arms));
                self.trace.ways.extend(is_of_ways.then(|| (join, self.ways.clone())));
                self.note_open(join);
                join
            }
        }
    }

    /// With no certificate, the `undef` that a phi takes is whatever the target's register holds on that way.
    fn leave_open(&mut self, phi: Inst, lanes: &mut [Lane]) {
        let (t, applies) = (self.t, self.is_source() && !self.world.is_described());
        for lane in lanes.iter_mut().filter(|it| applies && it.undef == Term::TRUE && t.is_constant(it.bits))
        {
            if self.space_of(phi.into()).is_none() {
                lane.bits = self.define(t.width(lane.bits), Definition::Like(lane.bits));
                self.note_open(lane.bits);
            }
        }
    }

    fn note_open(&mut self, unknown: Term) {
        if !self.world.is_described() {
            self.trace.open.insert(unknown, self.open_loops.last().map(|it| it.index));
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
        self.ways =
            arms.iter().copied().filter(|_| !self.is_source() && !self.world.is_described()).collect();
        self.at = Point { reach, last: self.choose(arms) };
    }

    /// Goes to where those of `edges` that lead to `block` meet, and gives the values of the phis there.
    fn arrive(&mut self, block: Block, edges: &[walk::Edge<Point>]) -> Outcome<Vec<(Inst, Lanes)>> {
        let function = self.function;
        let edges = edges.iter().filter(|it| it.to == block).map(|it| (it.from, it.state)).collect();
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
                if edges.len() > 1 {
                    self.leave_open(phi, &mut lanes);
                }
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
        edges: &[walk::Edge<Point>],
    ) -> Outcome<Vec<(Option<Inst>, Lanes)>> {
        let (mut carried, mut points) = (Vec::new(), Vec::new());
        for &entry in entries {
            let phis = self.arrive(entry, edges)?;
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

    /// In the order in which a back end is likely to write them.
    fn entries(&self, cycles: &Cycles, cycle: Cycle) -> Vec<Block> {
        let (mut entries, position) = (cycles[cycle].entries.clone(), |block| {
            cycles.walk().iter().position(|&it| it == Visit::Block(block))
        });
        entries.sort_by_cached_key(
            |&block| if self.is_source() { position(block) } else { Some(block.index()) },
        );
        if self.world.reverses_entries && !self.is_source() {
            entries.reverse();
        }
        entries
    }
}

impl Walker for Tracer<'_> {
    type State = Point;

    fn enter(&mut self, cycles: &Cycles, cycle: Cycle, edges: Vec<walk::Edge<Point>>) -> Onward<Point> {
        let (t, entries, mut carried) = (self.t, self.entries(cycles, cycle), Vec::new());
        let (phis, age) = (self.arrive_at_any(&entries, &edges)?, self.count_iterations());
        for (phi, lanes) in phis {
            let space = phi.and_then(|it| self.space_of(it.into()));
            let is_counter = |it: Inst| matches!(self.function[it].ty, Type::Int(_) | Type::Ptr(_));
            let keeps_poison = phi.is_some_and(is_counter) && self.is_source() && !self.world.is_described();
            let any = |&first: &Lane| {
                let (now, poison) =
                    (t.unknown(t.width(first.bits)), if keeps_poison { t.unknown(1) } else { Term::FALSE });
                carried.push(Carried { now, poison, step: None, first, next: first, space });
                Lane { poison, ..Lane::of(now) }
            };
            let lanes = lanes.iter().map(any).collect();
            if let Some(phi) = phi {
                self.give(phi, lanes);
            }
        }
        let (index, taken) = (self.trace.loops.len(), carried.first().map(|it| it.now));
        self.trace.loops.push(carried);
        self.act(Action::Enter(index));
        self.open_loop(index, age);
        let (Some(taken), [_, _, ..]) = (taken, &entries[..]) else { return Ok(vec![(entries[0], self.at)]) };
        self.trace.entries.insert(index, entries.len());
        let start = |number| Point { reach: t.and(self.at.reach, t.eq(taken, t.int(32, number))), ..self.at };
        Ok(entries.into_iter().zip((0..).map(start)).collect())
    }

    fn repeat(&mut self, cycles: &Cycles, cycle: Cycle, edges: Vec<walk::Edge<Point>>) -> Outcome {
        let lanes = self.arrive_at_any(&self.entries(cycles, cycle), &edges)?.into_iter().flat_map(|it| it.1);
        let open = self.open_loops.pop().expect("a loop is entered before it is left");
        for (carried, next) in self.trace.loops[open.index].iter_mut().zip(lanes) {
            carried.next = next;
            let definition = Definition::Carried { first: carried.first.bits, next: next.bits };
            self.trace.definitions.insert(carried.now, definition);
        }
        self.solve_recurrences(&open);
        self.act(Action::Repeat(open.index));
        Ok(())
    }

    fn visit(&mut self, block: Block, arrival: Arrival<Point>) -> Onward<Point> {
        let function = self.function;
        match arrival {
            Arrival::Start => {}
            Arrival::Iteration(at) => self.at = at,
            Arrival::Edges(edges) => {
                self.arrive(block, &edges)?.into_iter().for_each(|(phi, lanes)| self.give(phi, lanes))
            }
        }
        self.arrays.retain(|array, _| matches!(array, Value::Param(_)));
        let Some((&terminator, body)) = function[block].insts.split_last() else { return Ok(Vec::new()) };
        body[function.phis(block).count()..].iter().try_for_each(|&inst| self.step(inst))?;

        (self.inst, self.line) = (Some(terminator), function[terminator].line);
        let (exits, mut edges) = (self.exits(block)?, Vec::new());
        for &(to, condition) in &exits {
            let reach = self.t.and(self.at.reach, condition);
            edges.push((to, Point { reach, ..self.at }));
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
        Ok(edges)
    }
}

impl Tracer<'_> {
    fn exits(&mut self, block: Block) -> Outcome<Vec<(Block, Term)>> {
        let (t, terminator) = (self.t, self.function.terminator(block));
        Ok(match *terminator {
            Op::Return { value } => {
                let result = value.map(|value| self.result(value)).transpose()?;
                self.returns.push((self.at, result.unwrap_or_default()));
                Vec::new()
            }
            Op::Jump { .. } => walk::exits(t, terminator, Term::TRUE),
            Op::Branch { condition, .. } => {
                let condition = self.scalar(condition)?;
                let taken = if self.is_source() {
                    condition.bits
                } else {
                    self.define(1, Definition::Like(condition.bits))
                };
                self.act(Action::Branch { condition, taken });
                walk::exits(t, terminator, taken)
            }
            Op::Switch { value, ref cases, .. } => {
                let value = self.scalar(value)?;
                let exits = walk::exits(t, terminator, value.bits);
                match (self.switches[block], exits[..cases.len()].first()) {
                    _ if !self.is_source() => {}
                    (Some(switch), _) => _ = self.trace.switches.insert(switch, [self.at.reach, value.bits]),
                    (_, Some(&(_, taken))) => self.act(Action::Branch { condition: value.map(taken), taken }),
                    _ => {}
                }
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
