//! Which accesses of other threads a thread is ordered after: vector clocks, shared wherever they are equal.

use std::rc::Rc;

/// The bits of a thread's number in its block. Those above name one of its *agents*, which do its asynchronous work.
const THREAD_BITS: u32 = 10;
/// Agent 0 is the thread itself.
pub(super) const AGENTS: u16 = 1 << (16 - THREAD_BITS);

/// For each block and agent, the latest epoch of each of its threads that is ordered before us. Sorted by [`Epoch::row`].
#[derive(Clone, Default)]
pub(super) struct Clock(Rc<Vec<(u64, Rc<Vec<u32>>)>>);

/// A stretch of one thread's run, which ends when it next releases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Epoch {
    pub block: u32,
    pub thread: u16,
    /// From 1. Everything is ordered after epoch 0.
    pub number: u32,
}

impl Epoch {
    pub fn of_agent(self, agent: u16) -> Self {
        Self { thread: self.thread | agent << THREAD_BITS, ..self }
    }

    /// The thread, or the one whose agent it is.
    #[inline]
    pub fn issuer(self) -> u16 {
        self.thread % (1 << THREAD_BITS)
    }

    #[inline]
    fn row(self) -> u64 {
        u64::from(self.block) << 16 | u64::from(self.thread >> THREAD_BITS)
    }
}

impl Clock {
    #[inline]
    pub fn knows(&self, epoch: Epoch) -> bool {
        let row = self.0.binary_search_by_key(&epoch.row(), |entry| entry.0).ok();
        epoch.number <= row.and_then(|it| self.0[it].1.get(usize::from(epoch.issuer())).copied()).unwrap_or(0)
    }

    fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    fn row(&mut self, block: u64) -> &mut Rc<Vec<u32>> {
        let blocks = Rc::make_mut(&mut self.0);
        let index = blocks.binary_search_by_key(&block, |entry| entry.0).unwrap_or_else(|index| {
            blocks.insert(index, (block, Rc::default()));
            index
        });
        &mut blocks[index].1
    }

    pub fn learn(&mut self, epoch: Epoch) {
        let (row, thread) = (Rc::make_mut(self.row(epoch.row())), usize::from(epoch.issuer()));
        if row.len() <= thread {
            row.resize((thread + 1).next_multiple_of(32), 0);
        }
        row[thread] = row[thread].max(epoch.number);
    }

    pub fn join(&mut self, other: &Self) {
        if self.0.is_empty() {
            *self = other.clone();
        }
        if self.is(other) {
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

/// The latest join. Threads with one clock mostly acquire the same next, and so come to share the result too.
#[derive(Default)]
pub(super) struct Joins(Option<[Clock; 3]>);

impl Joins {
    pub fn join(&mut self, clock: &mut Clock, other: &Clock) {
        match &self.0 {
            Some([before, with, after]) if before.is(clock) && with.is(other) => *clock = after.clone(),
            _ => {
                let before = clock.clone();
                clock.join(other);
                self.0 = Some([before, other.clone(), clock.clone()]);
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
        if !self.joined_last.is(&order.clock) {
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

/// The threads that an atomic access or a fence is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Reach {
    Block,
    Cluster,
    Grid,
}

/// One thread's place in the happens-before order.
pub(super) struct Order {
    pub epoch: Epoch,
    pub clock: Clock,
    /// What its latest fence released to its own block, to its cluster, and to all.
    pub fenced: [Option<Clock>; 3],
    pub cluster_blocks: u32,
}

impl Order {
    pub fn new(epoch: Epoch, clock: Clock, cluster_blocks: u32) -> Self {
        Self { epoch, clock, fenced: Default::default(), cluster_blocks }
    }

    /// A number that is the same for just the blocks within `reach` of `block`.
    #[inline]
    pub fn group(&self, reach: Reach, block: u32) -> u32 {
        match reach {
            Reach::Block => block,
            Reach::Cluster => block / self.cluster_blocks,
            Reach::Grid => 0,
        }
    }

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
