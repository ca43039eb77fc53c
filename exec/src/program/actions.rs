//! Decodes what a thread asks of the machine. An action is decoded only with the operands that it needs.

use veriptx_ir::Atomicity;

use super::BulkAction;
use crate::numeric::{self, Matrix};

pub(crate) enum Action {
    Barrier(BarrierAction),
    Warp(WarpAction),
    Matrix(Matrix),
    ActiveMask,
    Fence(Atomicity),
    Mbarrier(MbarrierAction),
    Copy(CopyAction),
    Bulk(BulkAction),
    /// `tensormap.cp_fenceproxy`.
    CopyTensorMap,
    Cluster(ClusterAction),
    /// Only lets other threads run.
    Pause,
    Exit,
    Trap,
    Print,
    AssertionFailed,
    Malloc,
    Free,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reduction {
    Add,
    And,
    Or,
    Xor,
    Min { signed: bool },
    Max { signed: bool },
}

/// The arguments are the barrier's number, a count of threads if `counts`, and a predicate if it reduces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct BarrierAction {
    pub aligned: bool,
    pub waits: bool,
    pub counts: bool,
    pub reduction: Option<Reduction>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shuffle {
    Up,
    Down,
    Butterfly,
    Index,
}

/// The last argument of each is the mask of the lanes that take part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WarpAction {
    Sync,
    Shuffle(Shuffle),
    Reduce(Reduction),
    Uniform,
    Ballot,
    MatchAny,
    MatchAll,
    Elect,
}

/// The first argument of each, but for `PendingCount`, is the object's address.
#[derive(Clone, Copy)]
pub(crate) enum MbarrierAction {
    Init,
    Invalidate,
    /// The second argument, if any, is a count of arrivals, or else of bytes to expect.
    Arrive {
        drops: bool,
        expects_bytes: bool,
    },
    ExpectBytes,
    CompleteBytes,
    Test {
        by_parity: bool,
        /// Whether it gives up only when nothing else can happen.
        waits: bool,
    },
    PendingCount,
}

#[derive(Clone, Copy)]
pub(crate) enum ClusterAction {
    Arrive,
    Wait,
    /// `mapa`.
    Map,
    /// `getctarank`.
    Rank,
}

/// Each kind of asynchronous work has groups of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Queue {
    Copies,
    Bulk,
    Products,
}

#[derive(Clone, Copy)]
pub(crate) enum CopyAction {
    /// `limited` if the fourth argument says how much of the source to read.
    Start {
        limited: bool,
    },
    Commit(Queue),
    WaitGroups(Queue),
    WaitAll,
    Arrive {
        counts: bool,
    },
}

impl Action {
    pub(super) fn of_library(name: &str, args: usize) -> Option<Self> {
        Some(match (name, args) {
            ("vprintf", 2) => Self::Print,
            ("__assertfail", 5) => Self::AssertionFailed,
            ("malloc", 1) => Self::Malloc,
            ("free", 1) => Self::Free,
            _ => return None,
        })
    }

    pub(super) fn of_primitive(mnemonic: &str, args: usize, results: usize) -> Option<Self> {
        let words: Vec<&str> = mnemonic.split('.').collect();
        let has = |word: &str| words.contains(&word);
        let reduction = || {
            words.iter().find_map(|&word| match word {
                "add" | "popc" => Some(Reduction::Add),
                "and" | "all" => Some(Reduction::And),
                "or" | "any" => Some(Reduction::Or),
                "xor" => Some(Reduction::Xor),
                "min" => Some(Reduction::Min { signed: has("s32") }),
                "max" => Some(Reduction::Max { signed: has("s32") }),
                _ => None,
            })
        };
        let (warp, mbarrier) = (|action| Some(Self::Warp(action)), |action| Some(Self::Mbarrier(action)));
        let queue = match words[0] {
            "wgmma" => Queue::Products,
            _ if has("bulk") => Queue::Bulk,
            _ => Queue::Copies,
        };
        match (&words[..], args) {
            (["barrier", "cluster", "arrive", ..], 0) => Some(Self::Cluster(ClusterAction::Arrive)),
            (["barrier", "cluster", "wait", ..], 0) => Some(Self::Cluster(ClusterAction::Wait)),
            (["mapa", ..], 2) => Some(Self::Cluster(ClusterAction::Map)),
            (["getctarank", ..], 1) => Some(Self::Cluster(ClusterAction::Rank)),
            (["tensormap", "cp_fenceproxy", ..], 3) => Some(Self::CopyTensorMap),
            (["bar", "warp", "sync"], 1) => warp(WarpAction::Sync),
            (["bar" | "barrier", ..], 1..=3) if !has("cluster") => {
                let reduction = if has("red") { Some(reduction()?) } else { None };
                let counts = args.checked_sub(usize::from(reduction.is_some()) + 1)? > 0;
                Some(Self::Barrier(BarrierAction {
                    aligned: words[0] == "bar" || has("aligned"),
                    waits: !has("arrive"),
                    counts,
                    reduction,
                }))
            }
            (["shfl", ..], 4) if has("sync") => {
                let modes = [
                    ("up", Shuffle::Up),
                    ("down", Shuffle::Down),
                    ("bfly", Shuffle::Butterfly),
                    ("idx", Shuffle::Index),
                ];
                warp(WarpAction::Shuffle(modes.into_iter().find(|mode| has(mode.0))?.1))
            }
            (["vote", ..], 2) if has("ballot") => warp(WarpAction::Ballot),
            (["vote", ..], 2) if has("uni") => warp(WarpAction::Uniform),
            (["vote" | "redux", ..], 2) if !has("f32") => warp(WarpAction::Reduce(reduction()?)),
            (["match", ..], 2) => warp(if has("any") { WarpAction::MatchAny } else { WarpAction::MatchAll }),
            (["elect", ..], 1) => warp(WarpAction::Elect),
            (["activemask", ..], 0) => Some(Self::ActiveMask),
            // There is one grid, and all proxies see one memory, so these have nothing to order.
            (
                ["nanosleep" | "setmaxnreg" | "griddepcontrol" | "prefetch" | "prefetchu", ..]
                | ["fence", "proxy" | "mbarrier_init", ..]
                | ["wgmma", "fence", ..]
                | ["cp", "async", "bulk", "prefetch", ..],
                _,
            ) => Some(Self::Pause),
            (["mbarrier", "init", ..], 2) => mbarrier(MbarrierAction::Init),
            (["mbarrier", "inval", ..], 1) => mbarrier(MbarrierAction::Invalidate),
            (["mbarrier", verb @ ("arrive" | "arrive_drop"), ..], 1..=2) => {
                mbarrier(MbarrierAction::Arrive {
                    drops: *verb == "arrive_drop",
                    expects_bytes: has("expect_tx") && args == 2,
                })
            }
            (["mbarrier", "expect_tx", ..], 2) => mbarrier(MbarrierAction::ExpectBytes),
            (["mbarrier", "complete_tx", ..], 2) => mbarrier(MbarrierAction::CompleteBytes),
            (["mbarrier", "test_wait" | "try_wait", ..], 2..=3) => {
                mbarrier(MbarrierAction::Test { by_parity: has("parity"), waits: has("try_wait") })
            }
            (["mbarrier", "pending_count", ..], 1) => mbarrier(MbarrierAction::PendingCount),
            (["cp", "async", "ca" | "cg", ..], 3..=5) => {
                Some(Self::Copy(CopyAction::Start { limited: args - usize::from(has("L2::cache_hint")) > 3 }))
            }
            (["cp" | "wgmma", ..], 0) if has("commit_group") => Some(Self::Copy(CopyAction::Commit(queue))),
            (["cp" | "wgmma", ..], 1) if has("wait_group") => Some(Self::Copy(CopyAction::WaitGroups(queue))),
            (["cp", "async", "wait_all"], 0) => Some(Self::Copy(CopyAction::WaitAll)),
            (["cp", "async", "mbarrier", "arrive", ..], 1) => {
                Some(Self::Copy(CopyAction::Arrive { counts: has("noinc") }))
            }
            (["cp" | "st" | "tensormap", ..], _) => BulkAction::decode(&words, args).map(Self::Bulk),
            _ => numeric::matrix(mnemonic, args, results).map(Self::Matrix),
        }
    }
}
