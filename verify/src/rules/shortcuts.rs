//! Lets the `promote` rule pass many blocks at once, where none of them writes the slice in hand.
//!
//! Blocks are numbered so that only back edges lead to a smaller number, and each cycle is a run of numbers. A path
//! from a dominator that does not come back to it takes no back edge of a cycle round it. So it stays between the
//! dominator and its goal, or the end of a cycle round that goal.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use veriptx_ir::Block;
use veriptx_ir::analysis::{Cycle, Step};

use super::lockstep::Lockstep;

pub(super) struct Shortcuts<'a> {
    lockstep: &'a Lockstep<'a>,
    numbers: SecondaryMap<Block, usize>,
    /// A number past those of all its blocks.
    ends: SecondaryMap<Cycle, usize>,
    /// The blocks that write each slice, by their numbers.
    writers: FxHashMap<usize, Vec<Block>>,
}

impl<'a> Shortcuts<'a> {
    pub fn new(lockstep: &'a Lockstep<'a>, writes: impl Iterator<Item = (usize, Block)>) -> Self {
        let (mut numbers, mut ends) = (SecondaryMap::new(), SecondaryMap::new());
        for (number, &step) in lockstep.cycles().walk().iter().enumerate() {
            match step {
                Step::Block(block) => numbers[block] = number,
                Step::Leave(cycle) => ends[cycle] = number,
                Step::Enter(_) => {}
            }
        }
        let mut writers = FxHashMap::<usize, Vec<Block>>::default();
        writes.for_each(|(slice, block)| writers.entry(slice).or_default().push(block));
        writers.values_mut().for_each(|blocks| blocks.sort_unstable_by_key(|&it| numbers[it]));
        Self { lockstep, numbers, ends, writers }
    }

    /// A block above `block`, from whose end to the start of `block` nothing writes `slice`, and `home` does not run.
    pub fn skip(&self, slice: usize, home: Option<Block>, block: Block) -> Option<Block> {
        let (number, Lockstep { source, dominators, .. }) = (|it: Block| self.numbers[it], self.lockstep);
        let writers = self.writers.get(&slice).map_or(&[][..], |it| it);
        let (earlier, later) = writers.split_at(writers.partition_point(|&it| number(it) < number(block)));
        let above = earlier
            .last()
            .copied()
            .into_iter()
            .chain(home)
            .max_by_key(|&it| number(it))
            .unwrap_or(source.entry());
        let cycles = self.lockstep.cycles();
        let outermost = cycles.enclosing(block).take_while(|&it| !cycles.contains(it, above)).last();
        let end = outermost.map_or(number(block), |it| self.ends[it]);
        let is_clear = later.first().is_none_or(|&it| number(it) >= end);
        (above != block && dominators.dominates(above, block) && is_clear).then_some(above)
    }
}
