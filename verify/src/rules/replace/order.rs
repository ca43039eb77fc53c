//! Numbers for the blocks, by which many can be passed at once.
//!
//! Only back edges lead to a smaller number, and each cycle is a run of numbers. A way from a dominator that does not
//! come back to it takes no back edge of a cycle round it. So it stays between the dominator and its goal, or the end
//! of a cycle round that goal.

use cranelift_entity::SecondaryMap;
use veriptx_ir::Block;
use veriptx_ir::analysis::{Cycle, Cycles, Visit};

use super::lockstep::Lockstep;

pub(super) struct Order<'a> {
    cycles: &'a Cycles,
    numbers: SecondaryMap<Block, usize>,
    /// A number past those of all its blocks.
    ends: SecondaryMap<Cycle, usize>,
}

impl<'a> Order<'a> {
    pub fn new(lockstep: &'a Lockstep<'a>) -> Self {
        let mut this =
            Self { cycles: lockstep.cycles(), numbers: SecondaryMap::new(), ends: SecondaryMap::new() };
        for (number, &step) in this.cycles.walk().iter().enumerate() {
            match step {
                Visit::Block(block) => this.numbers[block] = number,
                Visit::Leave(cycle) => this.ends[cycle] = number,
                Visit::Enter(_) => {}
            }
        }
        this
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> + use<'a> {
        self.cycles
            .walk()
            .iter()
            .filter_map(|step| if let &Visit::Block(block) = step { Some(block) } else { None })
    }

    pub fn number(&self, block: Block) -> usize {
        self.numbers[block]
    }

    /// A number past all the cycles that are round `goal` and not round its `dominator`, if there are any.
    pub fn end_of_loops(&self, dominator: Block, goal: Block) -> Option<usize> {
        let outermost =
            self.cycles.enclosing(goal).take_while(|&it| !self.cycles.contains(it, dominator)).last();
        outermost.map(|it| self.ends[it])
    }
}
