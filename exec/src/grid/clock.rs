//! Which accesses of other threads a thread is ordered after: vector clocks, shared wherever they are equal.

use std::rc::Rc;

/// For each block, the latest epoch of each of its threads that is ordered before us. Sorted by block.
#[derive(Clone, Default)]
pub(super) struct Clock(Rc<Vec<(u32, Rc<Vec<u32>>)>>);

/// A stretch of one thread's run, which ends when it next releases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Epoch {
    pub block: u32,
    pub thread: u16,
    /// From 1. Everything is ordered after epoch 0.
    pub number: u32,
}

impl Clock {
    #[inline]
    pub fn knows(&self, epoch: Epoch) -> bool {
        let block = self.0.binary_search_by_key(&epoch.block, |entry| entry.0).ok();
        epoch.number
            <= block.and_then(|index| self.0[index].1.get(usize::from(epoch.thread)).copied()).unwrap_or(0)
    }

    fn row(&mut self, block: u32) -> &mut Rc<Vec<u32>> {
        let blocks = Rc::make_mut(&mut self.0);
        let index = blocks.binary_search_by_key(&block, |entry| entry.0).unwrap_or_else(|index| {
            blocks.insert(index, (block, Rc::default()));
            index
        });
        &mut blocks[index].1
    }

    pub fn learn(&mut self, epoch: Epoch) {
        if !self.knows(epoch) {
            let (row, thread) = (Rc::make_mut(self.row(epoch.block)), usize::from(epoch.thread));
            row.resize(row.len().max(thread + 1), 0);
            row[thread] = epoch.number;
        }
    }

    pub fn join(&mut self, other: &Self) {
        if self.0.is_empty() {
            *self = other.clone();
        }
        if Rc::ptr_eq(&self.0, &other.0) {
            return;
        }
        let is_within = |a: &[u32], b: &[u32]| a.len() <= b.len() && a.iter().zip(b).all(|(a, b)| a <= b);
        for (block, theirs) in other.0.iter() {
            let ours = self.row(*block);
            if Rc::ptr_eq(ours, theirs) || is_within(ours, theirs) {
                *ours = theirs.clone();
            } else if !is_within(theirs, ours) {
                let ours = Rc::make_mut(ours);
                ours.resize(ours.len().max(theirs.len()), 0);
                ours.iter_mut().zip(theirs.iter()).for_each(|(ours, &theirs)| *ours = theirs.max(*ours));
            }
        }
    }
}

/// What several threads release, to be acquired together.
#[derive(Default)]
pub(super) struct Meeting {
    clock: Clock,
    /// Threads that left the last meeting together bring the same clock to the next.
    joined_last: Clock,
}

impl Meeting {
    pub fn attend(&mut self, order: &mut Order) {
        if !Rc::ptr_eq(&self.joined_last.0, &order.clock.0) {
            self.clock.join(&order.clock);
            self.joined_last = order.clock.clone();
        }
        self.clock.learn(order.end_epoch());
    }

    pub fn include(&mut self, clock: &Clock) {
        self.clock.join(clock);
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }
}

/// One thread's place in the happens-before order.
#[derive(Default)]
pub(super) struct Order {
    pub epoch: Epoch,
    pub clock: Clock,
    /// What its latest fence released to its own block, and to all.
    pub fenced: [Option<Clock>; 2],
}

impl Order {
    fn end_epoch(&mut self) -> Epoch {
        let ended = self.epoch;
        self.epoch.number = ended.number.saturating_add(1);
        ended
    }

    /// All that this thread is ordered after, itself so far included.
    pub fn release(&mut self) -> Clock {
        let mut clock = self.clock.clone();
        clock.learn(self.end_epoch());
        clock
    }

    #[inline]
    pub fn follows(&self, epoch: Epoch) -> bool {
        epoch.number == 0
            || (epoch.block, epoch.thread) == (self.epoch.block, self.epoch.thread)
            || self.clock.knows(epoch)
    }
}
