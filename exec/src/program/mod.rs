//! Functions, compiled to operations on scalars in numbered registers.
//!
//! Vectors and aggregates are spread over registers, layouts and mnemonics are worked out, and phis become moves
//! on edges, so that the interpreter decides nothing twice.

mod accesses;
mod actions;
mod bulk;
mod calls;
mod compile;
mod compute;
mod domains;
mod strays;
mod values;
mod variables;
mod wide;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::intrinsics::{IntegerOp, Register};
use veriptx_ir::print::Names;
use veriptx_ir::{
    AddrSpace, AtomicOp, Atomicity, BinaryOp, Bits, CastOp, Constant, Flags, Function, GepStep, Inst,
    IntPredicate, Module, Symbol, Value,
};

pub(crate) use self::compute::compute;

pub(super) use self::accesses::lay_out;
pub(super) use self::actions::{
    Action, BarrierAction, ClusterAction, CopyAction, MbarrierAction, Queue, Reduction, Shuffle, WarpAction,
};
pub(super) use self::bulk::{BulkAction, BulkCopy};
use self::compile::Compiler;
use super::finding::{Location, Site, ThreadId};
use super::numeric::Scalar;
use super::register;

/// One lane: `width` bits, in as many registers as it takes from `first` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    pub first: u32,
    pub width: u32,
}

impl Slot {
    pub fn registers(self) -> std::ops::Range<usize> {
        self.first as usize..(self.first + self.width.div_ceil(64)) as usize
    }
}

pub(super) enum IntegerKind {
    Binary(BinaryOp),
    Compare(IntPredicate),
    Cast(CastOp),
    Select,
    /// An overflow bit goes to the register after the result.
    Intrinsic(IntegerOp),
    Atomic(AtomicOp),
    Gep(Box<[GepStep]>, AddrSpace),
}

/// An operation whose meaning is in [`veriptx_ir::semantics`].
pub(super) struct Integer {
    pub kind: IntegerKind,
    pub flags: Flags,
    pub to: Slot,
    pub args: SmallVec<[Slot; 3]>,
    /// Whether every word, those on the way included, fits in 64 bits.
    pub is_narrow: bool,
}

/// How a pointer is used.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    pub space: AddrSpace,
    pub align: u64,
    /// A volatile access counts as a relaxed one.
    pub atomic: Option<Atomicity>,
    /// Whether this is half of a read-modify-write.
    pub is_update: bool,
}

impl Manner {
    pub fn plain(space: AddrSpace, align: u64) -> Self {
        Self { space, align, atomic: None, is_update: false }
    }
}

/// A load or a store.
pub(super) struct Transfer {
    pub pointer: u32,
    pub manner: Manner,
    pub len: u64,
    /// Each lane, with the bit where it starts.
    pub lanes: SmallVec<[(u64, Slot); 1]>,
    /// A store happens only if this register is true.
    pub guard: Option<u32>,
}

/// `memset`, `memcpy` or `memmove`.
pub(super) struct Bulk {
    pub to: (u32, Manner),
    /// A pointer, or else the register of the byte to set.
    pub from: Result<(u32, Manner), u32>,
    pub len: u32,
    pub may_overlap: bool,
}

/// A register that the launch decides.
#[derive(Clone, Copy)]
pub(super) enum Special {
    Bounded(Register),
    /// The lanes below this one, this one, and those above: whichever are wanted.
    LaneMask([bool; 3]),
    WarpId,
    /// Along an axis, or over all three.
    Cluster(ClusterRegister, Option<u8>),
    DynamicSharedSize,
    /// Where the shared memory that the system keeps for itself starts.
    ReservedShared,
    /// Counts instructions.
    Clock,
    Fixed(u64),
}

#[derive(Clone, Copy)]
pub(super) enum ClusterRegister {
    /// Of the cluster in the grid.
    Index,
    Count,
    /// Of the block in its cluster.
    Rank,
    Size,
    IsExplicit,
}

/// Something that needs more of the machine than memory.
pub(super) struct Request {
    pub action: Action,
    pub args: Box<[Slot]>,
    /// The address space of each argument that is a pointer.
    pub spaces: Box<[Option<AddrSpace>]>,
    pub results: Box<[Slot]>,
}

pub(super) struct Call {
    /// The function's number, or else the register of its address.
    pub callee: Result<usize, u32>,
    pub args: Box<[u32]>,
    pub results: Box<[u32]>,
}

/// What whoever runs a thread wants to be told of an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Watch {
    Nothing,
    Around,
    /// It is told before and after, and performs the instruction itself.
    Instead,
}

pub(super) type Watcher<'a> = &'a dyn Fn(&Function, Inst) -> Watch;

#[derive(Clone, Copy)]
pub(super) enum Moment {
    /// The start of the instruction's block.
    Block,
    Before,
    Instead,
    After,
}

pub(super) enum Operation {
    Move {
        to: u32,
        from: u32,
    },
    Integer(Integer),
    Scalar {
        function: Scalar,
        to: Slot,
        args: SmallVec<[u32; 3]>,
    },
    Freeze(Slot),
    /// The lanes of `from`, laid end to end, from bit `start` on.
    Gather {
        to: Slot,
        from: Box<[Slot]>,
        start: u32,
    },
    /// Behaviour is undefined unless the register is true.
    Assume(u32),
    Special {
        which: Special,
        to: Slot,
    },

    Allocate {
        to: Slot,
        space: AddrSpace,
        size: u64,
        count: u32,
        align: u64,
    },
    Load(Transfer),
    Store(Transfer),
    Bulk(Box<Bulk>),
    Lifetime {
        pointer: u32,
        space: AddrSpace,
        starts: bool,
    },
    Request(Box<Request>),
    /// Each lane in turn runs the next `len` operations, which make up an atomic update.
    Serial {
        len: u32,
    },
    /// Lets other threads run, as this one may be waiting for them.
    Yield,
    /// Only in a program that is watched.
    Notify(Moment),

    /// `steps` counts the IR instructions since the last transfer of control.
    Jump {
        to: u32,
        steps: u32,
    },
    Branch {
        condition: u32,
        then: u32,
        otherwise: u32,
    },
    Switch {
        value: Slot,
        cases: Box<[(Bits, u32)]>,
        default: u32,
    },
    Call(Box<Call>),
    Return {
        value: Box<[u32]>,
        steps: u32,
    },
    Unreachable,
    Unsupported(String),
}

#[derive(Default)]
pub(super) struct Code {
    pub operations: Vec<Operation>,
    pub sites: Vec<Site>,
    /// The registers of a new frame, with the constants in place. The parameters come first.
    pub registers: Vec<register::Register<1>>,
    /// The registers that hold those. Any other is written before it is read.
    constants: Vec<u32>,
    pub params: Vec<Slot>,
    pub values: FxHashMap<Value, Vec<Slot>>,
    /// Whether it puts anything on the stack.
    pub allocates: bool,
}

impl Code {
    pub fn load_constants<const N: usize>(&self, frame: &mut [register::Register<N>], lanes: u32) {
        self.constants
            .iter()
            .for_each(|&it| frame[it as usize].fill(lanes, self.registers[it as usize].get(0)));
    }
}

pub(super) struct Program<'m> {
    pub module: &'m Module,
    /// Numbered as in the module. `None` for one with no body.
    pub functions: Vec<Option<Code>>,
    sites: Vec<(usize, Inst)>,
}

/// The generic address of each variable.
pub(super) type Addresses<'a> = &'a dyn Fn(&Symbol) -> Option<u64>;

impl<'m> Program<'m> {
    /// Compiles `bodies` in place of the module's functions.
    pub fn new<'f>(
        module: &'m Module,
        bodies: impl Iterator<Item = Option<&'f Function>>,
        addresses: Addresses<'_>,
        watcher: Option<Watcher<'_>>,
    ) -> Self {
        let mut sites = Vec::new();
        let compile = |(number, function): (usize, Option<&Function>)| {
            Some(Compiler::new(module, function?, addresses).compile(number, &mut sites, watcher))
        };
        let functions = bodies.enumerate().map(compile).collect();
        Self { module, functions, sites }
    }

    /// The function's number, and the instruction in it.
    pub fn instruction(&self, site: Site) -> (usize, Inst) {
        self.sites[site as usize]
    }

    /// The allocation's name in the text, for messages.
    pub fn value_name(&self, site: Site) -> String {
        let (function, inst) = self.sites[site as usize];
        let function = &self.module.functions[function];
        match function[inst].op {
            veriptx_ir::Op::Alloca { .. } => {
                format!("{} of @{}", Names::new(function).value(inst.into()), function.name)
            }
            _ => format!("an argument copied in @{}", function.name),
        }
    }

    pub fn locate(&self, thread: ThreadId, site: Site) -> Location {
        let (function, inst) = self.sites[site as usize];
        let function = &self.module.functions[function];
        let source = self.module.source_location(&function[inst].metadata).filter(|source| source.line != 0);
        Location {
            thread,
            function: function.name.to_string(),
            instruction: Names::new(function).inst(inst).trim().to_owned(),
            line: Some(function[inst].line).filter(|&line| line != 0),
            source: source.map(|source| format!("{}:{}", source.file, source.line)),
        }
    }
}

/// The bytes of a scalar or vector constant.
pub(super) fn constant_bytes(
    module: &Module,
    addresses: Addresses<'_>,
    constant: &Constant,
) -> Result<Vec<u8>, String> {
    let signature =
        veriptx_ir::Signature { result: veriptx_ir::Type::Void, params: Vec::new(), variadic: false };
    let nowhere = Function::new("".into(), signature.into());
    let mut compiler = Compiler::new(module, &nowhere, addresses);
    let slots = compiler.constant(constant)?;
    let (len, parts) =
        (module.layout.store_size(&constant.ty), lay_out(&module.layout, &constant.ty, &slots));
    Ok(super::interpreter::Bytes::default().pack(len, &parts, &compiler.code.registers, 0).data.into())
}
