//! Makes one edge of all the ways from a switch to one block, on both sides, so that the two have the same edges.
//!
//! The certificate's labels only say which edges to join. Joining any that carry the same values changes no meaning.

use cranelift_entity::SecondaryMap;
use veriptx_ir::{Block, Op, OrderedMap};

use super::control::{Edge, Incoming};
use super::{Definition, Tracer};
use crate::symbolic::Point;

/// For each block, the block of the IR that it is part of, if that ends in a switch.
pub(super) type Switches = SecondaryMap<Block, Option<Block>>;

impl Tracer<'_> {
    /// The block of the IR that `block` starts, if there is a certificate.
    fn label(&self, block: Block) -> Option<Block> {
        let labels = &self.world.certificate.labels;
        let label = match self.is_source() {
            true => Some(block).filter(|_| !labels.is_empty()),
            false => labels.get(self.function[block].name.as_deref()?).copied(),
        };
        label.filter(|&it| self.world.original.owns_block(it))
    }

    pub(super) fn find_switches(&self) -> Switches {
        let (mut switches, mut owner) = (Switches::new(), None);
        for &block in &self.function.layout {
            owner = self.label(block).or(owner);
            switches[block] =
                owner.filter(|&it| matches!(self.world.original.terminator(it), Op::Switch { .. }));
        }
        switches
    }

    /// `edges` lead to `block`, and `phis` has what each of its phis takes from them.
    pub(super) fn join_cases(&mut self, block: Block, edges: Vec<Edge>, phis: &[Incoming]) -> Vec<Edge> {
        if edges.iter().all(|edge| self.switches[edge.0].is_none()) {
            return edges;
        }
        // A jump table leads to such a block where its index is too great.
        let is_past_table =
            matches!(self.function[block].insts[..], [only] if self.function[only].op == Op::Unreachable);
        let to = self.label(block);
        let (mut joined, mut groups) = (Vec::new(), OrderedMap::<Block, Vec<Edge>>::default());
        for edge in edges {
            match self.switches[edge.0].filter(|_| to.is_some() || is_past_table) {
                Some(switch) => groups.entry(switch).or_default().push(edge),
                None => joined.push(edge),
            }
        }
        for (switch, group) in groups {
            let (from, at) = group[0];
            let is_alike =
                |edge: &Edge| edge.1.last == at.last && phis.iter().all(|it| it[&edge.0] == it[&from]);
            if !group.iter().all(is_alike) {
                joined.extend(group);
                continue;
            }
            let ways = group.iter().map(|edge| edge.1.reach).collect();
            let reach =
                if self.is_source() { self.t.reached(ways) } else { self.define(1, Definition::Any(ways)) };
            self.trace.cases.insert((switch, to), reach);
            joined.push((from, Point { reach, ..at }));
        }
        joined
    }
}
