//! The sizes of a launch, and the place of each thread in it.
//!
//! Blocks are numbered cluster by cluster.

use veriptx_ir::Function;
use veriptx_ir::intrinsics::Register;

use super::clock::Epoch;
use super::setup::misfit;
use crate::program::ClusterRegister;
use crate::{Error, Launch, ThreadId};

const MAX_CLUSTER_BLOCKS: u64 = 16;
/// In a cluster of several blocks, the bits of a shared address from here up say whose memory it is in: zero for the
/// block's own, or else one more than a rank.
pub(super) const PEER_SHIFT: u32 = 27;
const PEER: u64 = 31 << PEER_SHIFT;

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    cluster: [u32; 3],
    has_explicit_cluster: bool,
}

fn split(index: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    if index < x { [index, 0, 0] } else { [index % x, index / x % y, index / x / y] }
}

impl Shape {
    pub fn new(kernel: &Function, launch: &Launch) -> Result<Self, Error> {
        for (field, sizes, register) in
            [("grid", launch.grid, Register::Nctaid as fn(u8) -> _), ("block", launch.block, Register::Ntid)]
        {
            for (axis, size) in (0..).zip(sizes) {
                let (least, most) = register(axis).bounds().unwrap_or_default();
                if !(least..=most).contains(&size.into()) {
                    return Err(misfit(
                        format!("{field}[{axis}]"),
                        format!("{size} is not between {least} and {most}"),
                    ));
                }
            }
        }
        let count = |sizes: &[u32]| sizes.iter().fold(1u64, |count, &size| count.saturating_mul(size.into()));
        let (threads, most) = (count(&launch.block), kernel.max_threads().unwrap_or(1024).min(1024));
        if threads > most {
            return Err(misfit(
                "block",
                format!("{threads} threads are more than the {most} that this kernel allows"),
            ));
        }
        if let Some(required) = kernel.required_block().filter(|required| *required != launch.block) {
            return Err(misfit("block", format!("this kernel requires {required:?}")));
        }
        if count(&launch.grid).saturating_mul(threads) > u32::MAX.into() {
            return Err(misfit("grid", "there are 2^32 threads or more"));
        }

        let required = kernel.launch_bound("nvvm.cluster_dim");
        let explicit = launch.cluster.or(required);
        let cluster = explicit.unwrap_or([1; 3]);
        if let Some(required) = required.filter(|&it| it != cluster) {
            return Err(misfit("cluster", format!("this kernel requires {required:?}")));
        }
        if !(1..=MAX_CLUSTER_BLOCKS).contains(&count(&cluster)) {
            return Err(misfit("cluster", format!("a cluster has 1 to {MAX_CLUSTER_BLOCKS} blocks")));
        }
        if launch.grid.iter().zip(cluster).any(|(blocks, size)| blocks % size != 0) {
            return Err(misfit("grid", format!("it is not made of whole clusters of {cluster:?}")));
        }
        Ok(Self { grid: launch.grid, block: launch.block, cluster, has_explicit_cluster: explicit.is_some() })
    }

    pub fn block_threads(&self) -> u32 {
        self.block.iter().product()
    }

    #[inline]
    pub fn cluster_blocks(&self) -> u32 {
        self.cluster.iter().product()
    }

    fn cluster_grid(&self) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.grid[axis] / self.cluster[axis])
    }

    pub fn clusters(&self) -> u32 {
        self.cluster_grid().iter().product()
    }

    /// The number of a thread in the whole grid.
    pub fn number(&self, epoch: Epoch) -> u32 {
        epoch.block * self.block_threads() + u32::from(epoch.issuer())
    }

    pub fn id(&self, number: u32) -> ThreadId {
        ThreadId {
            block: self.block_index(number / self.block_threads()),
            thread: self.thread_index(number % self.block_threads()),
        }
    }

    pub fn thread_index(&self, thread: u32) -> [u32; 3] {
        split(thread, self.block)
    }

    pub fn block_index(&self, block: u32) -> [u32; 3] {
        let cluster = split(block / self.cluster_blocks(), self.cluster_grid());
        let rank = split(block % self.cluster_blocks(), self.cluster);
        [0, 1, 2].map(|axis| cluster[axis] * self.cluster[axis] + rank[axis])
    }

    pub fn cluster_register(&self, block: u32, register: ClusterRegister, axis: Option<u8>) -> u32 {
        let (size, along) = (self.cluster_blocks(), |all: [u32; 3]| axis.map(|axis| all[usize::from(axis)]));
        match register {
            ClusterRegister::Index => along(split(block / size, self.cluster_grid())).unwrap_or(block / size),
            ClusterRegister::Count => along(self.cluster_grid()).unwrap_or(self.clusters()),
            ClusterRegister::Rank => along(split(block % size, self.cluster)).unwrap_or(block % size),
            ClusterRegister::Size => along(self.cluster).unwrap_or(size),
            ClusterRegister::IsExplicit => self.has_explicit_cluster.into(),
        }
    }

    /// The rank of the block whose shared memory the block of `rank` reaches at `address`, and the address in that block.
    #[inline]
    pub fn owner(&self, rank: usize, address: u64) -> (usize, u64) {
        match (address & PEER) >> PEER_SHIFT {
            peer if peer == 0 || self.cluster_blocks() == 1 => (rank, address),
            peer => (peer as usize - 1, address & !PEER),
        }
    }

    /// The same place in the shared memory of the block of `rank`, if there is such a block.
    pub fn in_peer(&self, address: u64, rank: u64) -> Option<u64> {
        let mapped = if self.cluster_blocks() == 1 {
            address
        } else {
            address & !PEER | (rank % 16 + 1) << PEER_SHIFT
        };
        (rank < self.cluster_blocks().into()).then_some(mapped)
    }
}
