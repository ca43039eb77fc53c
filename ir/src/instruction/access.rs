//! The manner of memory accesses: alignment, volatility and atomicity.

use crate::keyword::keyword_enum;

keyword_enum! {
    pub enum AtomicOp {
        Xchg = "xchg",
        Add = "add",
        Sub = "sub",
        And = "and",
        Nand = "nand",
        Or = "or",
        Xor = "xor",
        Max = "max",
        Min = "min",
        UMax = "umax",
        UMin = "umin",
        FAdd = "fadd",
        FSub = "fsub",
        FMax = "fmax",
        FMin = "fmin",
        FMaximum = "fmaximum",
        FMinimum = "fminimum",
        UIncWrap = "uinc_wrap",
        UDecWrap = "udec_wrap",
        USubCond = "usub_cond",
        USubSat = "usub_sat",
    }
}

keyword_enum! {
    pub enum Ordering {
        Unordered = "unordered",
        Relaxed = "monotonic",
        Acquire = "acquire",
        Release = "release",
        AcqRel = "acq_rel",
        SeqCst = "seq_cst",
    }
}

impl Ordering {
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcqRel | Self::SeqCst)
    }

    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcqRel | Self::SeqCst)
    }
}

keyword_enum! {
    /// The threads that an atomic operation synchronises with, spelled as in `syncscope("...")`.
    pub enum Scope {
        Thread = "singlethread",
        Block = "block",
        Cluster = "cluster",
        Device = "device",
        System = "",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atomicity {
    pub ordering: Ordering,
    pub scope: Scope,
}

/// The manner of a memory access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// A power of two. The reader supplies LLVM's default where the text has none.
    pub align: u64,
    pub volatile: bool,
    pub atomic: Option<Atomicity>,
}

impl Access {
    pub fn plain(align: u64) -> Self {
        Self { align, volatile: false, atomic: None }
    }

    /// Neither atomic nor volatile.
    pub fn is_plain(&self) -> bool {
        !self.volatile && self.atomic.is_none()
    }
}
