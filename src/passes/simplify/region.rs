//! The piece of code that one e-graph holds.
//!
//! A region lies within a block. So no rewrite moves work into a loop or onto another path, and none makes more
//! values live where a block ends. Its size is bounded, which makes the time of the pass linear.

use egg::Id;
use veriptx_ir::{Inst, OrderedMap, OrderedSet, Value};

use super::cost;
use super::graph::{self, Graph, Head, Node};
use super::number::Number;
use super::operator::{Operands, Operator};
use super::set::Set;
use super::survey::Survey;

/// An operation brings at most itself and three operands.
const VALUES_PER_OPERATION: usize = 4;

pub(super) struct Region {
    pub graph: Graph,
    /// In the order of the block. A leaf comes just before its first user, so each member may use those before it.
    pub members: Vec<Member>,
    /// The members that may be rewritten. The others only complete patterns that cross the region's edge.
    pub roots: Set,
}

pub(super) struct Member {
    pub value: Value,
    /// Its own term in the graph.
    pub id: Id,
    /// `None` for a leaf.
    pub operator: Option<Operator>,
    pub operands: Operands<usize>,
    /// Itself, and the members that it is computed from.
    pub cone: Set,
    pub cost: u32,
}

impl Region {
    /// Takes roots off the end of `pending`, which are operations of one block, until there are about `size` values.
    pub fn take(survey: &Survey<'_>, pending: &mut Vec<Inst>, size: usize) -> Option<Self> {
        let (block, _) = survey.place(*pending.last()?)?;
        let (mut values, mut insts) = (OrderedSet::<Value>::default(), OrderedSet::default());
        let has_room = |values: &OrderedSet<_>, limit| values.len() + VALUES_PER_OPERATION <= limit;
        while let Some(root) = pending.pop_if(|_| values.is_empty() || has_room(&values, size * 3 / 4)) {
            values.extend(survey.operation(root)?.1.into_iter().chain([root.into()]));
            insts.insert(root);
        }
        let root_count = insts.len();

        let mut next = 0;
        while let Some(&value) = values.get_index(next).filter(|_| has_room(&values, size)) {
            next += 1;
            let inst =
                value.as_inst().filter(|&inst| survey.place(inst).is_some_and(|place| place.0 == block));
            if let Some((inst, (_, operands))) = inst.and_then(|inst| Some((inst, survey.operation(inst)?))) {
                values.extend(operands);
                insts.insert(inst);
            }
        }
        insts.sort_by_cached_key(|&inst| survey.place(inst));

        let mut region = Self { graph: graph::new(), members: Vec::new(), roots: Set::default() };
        let mut indices = OrderedMap::default();
        for (position, &inst) in insts.iter().enumerate() {
            let (operator, operands) = survey.operation(inst)?;
            let mut index_of = |value| match indices.get(&value) {
                Some(&index) => Some(index),
                None => region
                    .add(survey, value, None, Operands::new())
                    .inspect(|&it| _ = indices.insert(value, it)),
            };
            let operands = operands.into_iter().map(&mut index_of).collect::<Option<_>>()?;
            let index = region.add(survey, inst.into(), Some(operator), operands)?;
            indices.insert(inst.into(), index);
            if position + root_count >= insts.len() {
                region.roots = region.roots | Set::of(index);
            }
        }
        Some(region)
    }

    fn add(
        &mut self,
        survey: &Survey<'_>,
        value: Value,
        operator: Option<Operator>,
        operands: Operands<usize>,
    ) -> Option<usize> {
        let (index, width) = (self.members.len(), survey.width(value)?);
        let node = match (operator, survey.function.as_int(value)) {
            (Some(operator), _) => {
                Node::apply(operator, width, operands.iter().map(|&it| self.members[it].id))
            }
            (None, Some(bits)) => Node::constant(Number::of(bits)),
            (None, None) => Node { head: Head::Leaf(index), width, operands: Operands::new() },
        };
        let cost = operator.map_or(0, |operator| cost::of(&self.graph, operator, width, &node.operands));
        let id = graph::add_known(&mut self.graph, node, survey.known(value));
        let cone = operands.iter().fold(Set::of(index), |cone, &operand| cone | self.members[operand].cone);
        self.members.push(Member { value, id, operator, operands, cone, cost });
        Some(index)
    }

    pub fn inst(&self, member: usize) -> Option<Inst> {
        self.members[member].value.as_inst()
    }

    pub fn class(&self, member: usize) -> Id {
        self.graph.find(self.members[member].id)
    }

    pub fn width(&self, member: usize) -> u32 {
        self.graph[self.members[member].id].data.width()
    }

    /// What `set` uses and does not hold.
    pub fn inputs(&self, set: Set) -> Set {
        set.iter().flat_map(|member| self.members[member].operands.iter().copied()).collect::<Set>() - set
    }
}
