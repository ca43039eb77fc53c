//! Which instructions are events, and what memory each publishes and may change.

use cranelift_entity::{EntityRef, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::graph::postorder;
use super::{Allocator, Cfg, Cycles, underlying_object};
use crate::intrinsics::Kind;
use crate::{
    AddrSpace, Attributes, Call, Callee, Function, InlineAsm, Inst, InstData, MemoryAttribute, ModRef,
    Module, Op, Ordering, Symbol, Value,
};

/// Some memory, as an instruction sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Nothing,
    /// For a call, the objects behind its pointer arguments, as far as [`ModuleEffects::argument`] allows.
    /// For an atomic or volatile access, its own bytes. Every larger region includes this one.
    Operands,
    /// All that has escaped, in one address space.
    Space(AddrSpace),
    /// All that has escaped.
    Escaped,
    /// That, and what the function's `noalias` parameters point to. A call leaves it behind if it ends the thread,
    /// and gives no other thread a turn at it if it does not.
    LeftBehind,
    /// The same bytes, for other threads to use: they have the same `noalias` parameters.
    Everything,
}

impl Region {
    fn rank(self) -> u8 {
        match self {
            Self::Nothing => 0,
            Self::Operands => 1,
            Self::Space(_) => 2,
            Self::Escaped => 3,
            Self::LeftBehind => 4,
            Self::Everything => 5,
        }
    }

    pub fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::Space(a), Self::Space(b)) if a != b => Self::Everything,
            (Self::Space(_), Self::Escaped | Self::LeftBehind)
            | (Self::Escaped | Self::LeftBehind, Self::Space(_)) => Self::Everything,
            _ => std::cmp::max_by_key(self, other, |region| region.rank()),
        }
    }

    /// The smaller of two bounds that both hold.
    fn tighter(self, other: Self) -> Self {
        std::cmp::min_by_key(self, other, |region| region.rank())
    }
}

/// What an instruction does besides computing a value and making plain accesses.
///
/// Plain loads, stores, `memset`, `memcpy` and lifetime markers have [`Effects::NONE`]: each client knows
/// their exact meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    /// Source and target must both perform it, in the same order.
    pub is_event: bool,
    /// It matters which threads perform it together.
    pub convergent: bool,
    /// The memory that it, or another thread because of it, may read. A call that is no event can read too.
    pub publishes: Region,
    pub changes: Region,
    /// It may end the life of an object, or allocate one.
    pub frees: bool,
    pub will_return: bool,
    /// What a body says is `dereferenceable`, which it may go on to read whatever its attributes say.
    vouches_for: Region,
}

impl Effects {
    pub const NONE: Self = Self {
        is_event: false,
        convergent: false,
        publishes: Region::Nothing,
        changes: Region::Nothing,
        frees: false,
        will_return: true,
        vouches_for: Region::Nothing,
    };
    const EVENT: Self = Self { is_event: true, ..Self::NONE };
    const COLLECTIVE: Self = Self { convergent: true, ..Self::EVENT };
    const FENCE: Self =
        Self { publishes: Region::Everything, changes: Region::Everything, frees: true, ..Self::EVENT };
    const UNKNOWN: Self = Self { convergent: true, will_return: false, ..Self::FENCE };

    fn union(self, other: Self) -> Self {
        Self {
            is_event: self.is_event || other.is_event,
            convergent: self.convergent || other.convergent,
            publishes: self.publishes.union(other.publishes),
            changes: self.changes.union(other.changes),
            frees: self.frees || other.frees,
            will_return: self.will_return && other.will_return,
            vouches_for: self.vouches_for.union(other.vouches_for),
        }
    }

    /// Whether other threads can be told of this thread's progress, or it of theirs.
    fn synchronises(self) -> bool {
        self.convergent || self.publishes == Region::Everything || self.changes == Region::Everything
    }
}

/// The effects of instructions, with a summary of each function that a module defines.
pub struct ModuleEffects {
    bodies: FxHashMap<Symbol, Effects>,
}

/// A function, by its place in the module.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Position(u32);
entity_impl!(Position);

impl ModuleEffects {
    pub fn new(module: &Module) -> Self {
        let callees = |caller: Position| {
            let caller = &module.functions[caller.index()];
            let names = caller.insts().filter_map(|inst| caller[inst].op.as_call()?.callee.name());
            names.filter_map(|name| module.functions.get_index_of(name)).map(Position::new)
        };
        let mut this = Self { bodies: FxHashMap::default() };
        for index in postorder((0..module.functions.len()).map(Position::new), callees) {
            let function = &module.functions[index.index()];
            if function.has_body() {
                let summary = this.summarise(module, function);
                this.bodies.insert(function.name.clone(), summary);
            }
        }
        this
    }

    pub fn of(&self, module: &Module, function: &Function, inst: Inst) -> Effects {
        let atomic = |acquires: bool, releases: bool| Effects {
            publishes: if releases { Region::Everything } else { Region::Operands },
            changes: if acquires { Region::Everything } else { Region::Operands },
            frees: acquires || releases,
            ..Effects::EVENT
        };
        let op = &function[inst].op;
        match op {
            Op::Call(call) => self.of_call(module, function, call),
            Op::Fence(_) => Effects::FENCE,
            Op::VaArg { .. } => {
                Effects { publishes: Region::Escaped, changes: Region::Operands, ..Effects::EVENT }
            }
            _ => match op.access() {
                Some((_, access)) if !access.is_plain() => {
                    let success = access.atomic.map_or(Ordering::Relaxed, |atomic| atomic.ordering);
                    let failure = if let Op::CmpXchg { failure, .. } = op { *failure } else { success };
                    // `seq_cst` counts as both, on loads and stores too.
                    atomic(success.acquires() || failure.acquires(), success.releases() || failure.releases())
                }
                _ => Effects::NONE,
            },
        }
    }

    fn of_call(&self, module: &Module, function: &Function, call: &Call) -> Effects {
        let mut effects = match &call.callee {
            Callee::Direct(_, Some(intrinsic)) => return of_intrinsic(function, call, intrinsic.kind),
            // Only LLVM knows what it does, whatever its declaration says.
            Callee::Direct(name, None) if name.starts_with("llvm.") => Effects::UNKNOWN,
            Callee::Direct(name, None) => self.of_named_call(module, call, name),
            Callee::Indirect(_) => declared(&[&call.attributes.function]),
            Callee::Asm(asm) => of_asm(asm),
        };
        if (0..call.args.len()).any(|index| Self::is_byval(module, call, index)) {
            effects.publishes = effects.publishes.union(Region::Operands);
        }
        effects
    }

    fn of_named_call(&self, module: &Module, call: &Call, name: &Symbol) -> Effects {
        let Some(callee) = module.functions.get(name) else { return Effects::UNKNOWN };
        if let Some(routine) = Allocator::of(module, call) {
            let object = if routine == Allocator::Free { Region::Operands } else { Region::Nothing };
            return Effects { changes: object, frees: true, ..Effects::EVENT };
        }
        let promised = declared(&[&call.attributes.function, &callee.attributes.function]);
        let Some(&body) = self.bodies.get(name) else {
            // A body with no summary is verbatim, or part of a recursion that is being summarised.
            return if callee.has_body() || callee.verbatim.is_some() { Effects::UNKNOWN } else { promised };
        };
        let is_the_body = callee.linkage.is_exact() && callee.signature == call.signature;
        let effects = match (is_the_body, body.synchronises()) {
            (true, true) => body,
            (false, true) => body.union(promised),
            (false, false) => promised,
            (true, false) => Effects {
                is_event: body.is_event && promised.is_event,
                convergent: false,
                publishes: body.publishes.tighter(promised.publishes),
                changes: body.changes.tighter(promised.changes),
                frees: body.frees && promised.frees,
                will_return: body.will_return || promised.will_return,
                ..body
            },
        };
        effects.union(Effects { publishes: body.vouches_for, vouches_for: body.vouches_for, ..Effects::NONE })
    }

    /// The effects of calling `function`, from its body.
    fn summarise(&self, module: &Module, function: &Function) -> Effects {
        let mut summary = Effects::NONE;
        let behind = |pointer: Value| match underlying_object(function, pointer) {
            Value::Inst(inst) if matches!(function[inst].op, Op::Alloca { .. }) => Region::Nothing,
            Value::Param(_) => Region::Operands,
            _ => Region::Escaped,
        };
        for inst in function.insts() {
            let op = &function[inst].op;
            let mut effects = self.of(module, function, inst);
            let (reads, writes) = match (op, op.intrinsic()) {
                (Op::Store { .. }, _) | (_, Some(Kind::Memcpy | Kind::Memmove | Kind::Memset)) => {
                    (true, true)
                }
                (Op::Load { .. }, _) => (true, effects.changes != Region::Nothing),
                _ => (effects.publishes != Region::Nothing, effects.changes != Region::Nothing),
            };
            effects.vouches_for = effects.vouches_for.union(vouched_for(module, &function[inst]));
            if !reads && !writes && effects == Effects::NONE {
                continue;
            }
            let pointers = op.access().map_or_else(|| op.operands(), |(pointer, _)| smallvec![pointer]);
            let pointers =
                pointers.into_iter().copied().filter(|&value| function.type_of(value).holds_pointer());
            let reached = pointers.map(behind).fold(Region::Nothing, Region::union);
            // The operands of an instruction in the body are not the operands of the call.
            let outside = |region: Region, touches: bool| match region {
                Region::Nothing | Region::Operands => {
                    if touches {
                        reached
                    } else {
                        Region::Nothing
                    }
                }
                Region::Space(_) => Region::Everything,
                _ => region,
            };
            effects.publishes = outside(effects.publishes, reads);
            effects.changes = outside(effects.changes, writes);
            effects.vouches_for = outside(effects.vouches_for, effects.vouches_for != Region::Nothing);
            if op.access().is_some_and(|(_, access)| access.atomic.is_some()) {
                effects = effects.union(Effects::FENCE);
            }
            summary = summary.union(effects);
        }
        summary.will_return &=
            function.attributes.function.has("willreturn") || Cycles::new(&Cfg::new(function)).is_empty();
        if !summary.will_return {
            summary.publishes = summary.publishes.union(Region::Escaped);
        }
        summary.is_event |= !summary.will_return || summary.changes != Region::Nothing;
        summary
    }

    /// What a call may do through its pointer argument at `index`, within its effects.
    pub fn argument(module: &Module, call: &Call, index: usize) -> ModRef {
        let has = |flag| Self::param_attributes(module, call, index).any(|attributes| attributes.has(flag));
        if Self::is_byval(module, call, index) {
            ModRef::Read
        } else if has("readnone") {
            // A body may still say that the bytes are there.
            let callee = call.callee.name().and_then(|name| module.functions.get(name));
            ModRef::new(callee.is_some_and(Function::has_body), false)
        } else {
            // What may be changed is published first, so `writeonly` does not help.
            ModRef::new(true, !has("readonly"))
        }
    }

    /// Whether the pointer argument at `index` may outlive the call, or be returned by it.
    pub fn captures(module: &Module, call: &Call, index: usize) -> bool {
        match call.callee.intrinsic().map(|intrinsic| intrinsic.kind) {
            Some(Kind::Memcpy | Kind::Memmove | Kind::Memset | Kind::LifetimeStart | Kind::LifetimeEnd) => {
                false
            }
            // Other lanes, or an asynchronous copy, may use the pointer.
            Some(_) => true,
            None => {
                let any =
                    |holds: fn(&Attributes) -> bool| Self::param_attributes(module, call, index).any(holds);
                !Self::is_byval(module, call, index)
                    && (!any(Attributes::captures_nothing) || any(|it| it.has("returned")))
            }
        }
    }

    fn is_byval(module: &Module, call: &Call, index: usize) -> bool {
        Self::param_attributes(module, call, index).any(|attributes| attributes.typed("byval").is_some())
    }

    /// The attributes of a parameter at the call, and in the callee's declaration.
    pub fn param_attributes<'a>(
        module: &'a Module,
        call: &'a Call,
        index: usize,
    ) -> impl Iterator<Item = &'a Attributes> {
        let callee = call.callee.name().and_then(|name| module.functions.get(name));
        let callee = callee.filter(|callee| callee.signature == call.signature);
        let lists = [&call.attributes].into_iter().chain(callee.map(|callee| &callee.attributes));
        lists.filter(|_| call.metadata_args.is_empty()).map(move |list| list.param(index))
    }
}

/// What `data` says is `dereferenceable`, with no access to it.
fn vouched_for(module: &Module, data: &InstData) -> Region {
    const KINDS: [&str; 2] = ["dereferenceable", "dereferenceable_or_null"];
    let vouches = |set: &Attributes| KINDS.iter().any(|kind| set.int(kind).is_some());
    let callee = data.op.as_call().and_then(|call| module.functions.get(call.callee.name()?));
    let lists =
        || data.op.as_call().map(|it| &it.attributes).into_iter().chain(callee.map(|it| &it.attributes));
    if KINDS.iter().any(|kind| data.metadata.get(kind).is_some()) || lists().any(|it| vouches(&it.result)) {
        Region::Escaped
    } else if lists().flat_map(|it| &it.params).any(vouches) {
        Region::Operands
    } else {
        Region::Nothing
    }
}

fn of_intrinsic(function: &Function, call: &Call, kind: Kind) -> Effects {
    let space = || match call.args.first().and_then(|&pointer| function.type_of(pointer).address_space()) {
        Some(space) if space.is_exclusive() => Region::Space(space),
        _ => Region::Everything,
    };
    let is_volatile =
        || call.args.last().and_then(|&flag| function.as_int(flag)).is_none_or(|flag| !flag.is_zero());
    match kind {
        Kind::Memcpy | Kind::Memmove | Kind::Memset if is_volatile() => {
            Effects { publishes: Region::Operands, changes: Region::Operands, ..Effects::EVENT }
        }
        Kind::Memcpy | Kind::Memmove | Kind::Memset | Kind::LifetimeStart | Kind::LifetimeEnd => {
            Effects::NONE
        }
        Kind::Integer(_)
        | Kind::Pure
        | Kind::Register(_)
        | Kind::Expect
        | Kind::Assume
        | Kind::Annotation => Effects::NONE,
        Kind::Volatile => Effects::EVENT,
        Kind::Collective => Effects::COLLECTIVE,
        Kind::CollectiveLoad => Effects { publishes: space(), ..Effects::COLLECTIVE },
        Kind::CollectiveStore => Effects { publishes: space(), changes: space(), ..Effects::COLLECTIVE },
        Kind::BlockBarrier | Kind::Synchronise | Kind::Exit => Effects::UNKNOWN,
    }
}

fn of_asm(asm: &InlineAsm) -> Effects {
    const ON_REGISTERS: &str = "abs activemask add addc and bfe bfi bfind bmsk brev clz cnot copysign cos cvt cvta div \
        dp2a dp4a ex2 fma fns isspacep lg2 lop3 mad mad24 madc match max min mma mov mul mul24 neg not or popc prmt rcp \
        redux rem rsqrt sad selp set setp shf shfl shl shr sin slct sqrt sub subc szext tanh testp vote xor";
    let is_on_registers = |statement: &str| {
        let words = statement.split(|c: char| c.is_whitespace() || c == '{' || c == '}');
        let mut words = words.filter(|word| !word.is_empty()).peekable();
        // A guard that is not one word could pass its predicate off as the opcode.
        words.next_if(|word| word.starts_with('@') && word.ends_with(|c: char| c.is_ascii_alphanumeric()));
        let opcode = words.next().unwrap_or(".reg");
        opcode == ".reg" || ON_REGISTERS.split(' ').any(|known| opcode.split('.').next() == Some(known))
    };
    // A comment, a label or a choice of dialect could hide where a statement starts.
    let is_plain =
        || !asm.text.replace("::", "").contains(['/', ':', '(']) && asm.text.split(';').all(is_on_registers);
    let takes_memory = asm.constraints.contains(['*', 'm']);
    // Front ends leave marks off asm, so even the most innocent may be a vote.
    if asm.side_effects || takes_memory || !is_plain() { Effects::UNKNOWN } else { Effects::COLLECTIVE }
}

/// The effects that function attributes promise.
fn declared(attributes: &[&Attributes]) -> Effects {
    let has = |flag| attributes.iter().any(|attributes| attributes.has(flag));
    let allowed = |location: fn(&MemoryAttribute) -> ModRef| {
        let bounds = attributes.iter().filter_map(|attributes| attributes.memory());
        bounds.map(|memory| location(&memory)).fold(ModRef::ReadWrite, ModRef::intersect)
    };
    let (arguments, other, errno) = (allowed(|m| m.arguments), allowed(|m| m.other), allowed(|m| m.errno));
    let hidden = [allowed(|m| m.inaccessible), allowed(|m| m.target[0]), allowed(|m| m.target[1])];
    let region = |does: fn(ModRef) -> bool| match () {
        // The threads that meet may pass other pointers, and have the same `noalias` arguments.
        () if has("convergent") && (does(other) || does(arguments)) => Region::Everything,
        () if does(other) || does(errno) => Region::Escaped,
        () if does(arguments) => Region::Operands,
        () => Region::Nothing,
    };
    let (convergent, will_return) = (has("convergent"), has("willreturn"));
    // To synchronise, a call must be convergent or count as a write: LLVM counts an ordered load as one.
    let only_reads = [arguments, other, errno].iter().chain(&hidden).all(|access| !access.writes());
    let quiet = has("nosync") || (only_reads && !convergent);
    let all = if convergent { Region::Everything } else { Region::Escaped };
    let changes = if quiet { region(ModRef::writes) } else { all };
    let publishes = match (will_return, quiet) {
        (true, true) => region(|access| access != ModRef::None),
        (true, false) => all,
        (false, _) => all.union(Region::LeftBehind),
    };
    let writes = changes != Region::Nothing || hidden.iter().any(|access| access.writes());
    // Nothing orders reads of inaccessible memory against the calls that write it, unless they are events.
    let is_event = convergent || !will_return || writes || hidden.iter().any(|access| access.reads());
    Effects {
        is_event,
        convergent,
        publishes,
        changes,
        frees: writes && !(quiet && has("nofree")),
        will_return,
        ..Effects::NONE
    }
}
