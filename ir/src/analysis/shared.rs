//! Stores to shared memory that no thread can ever read.
//!
//! Shared memory counts as published when a thread ends, since the others run on. The exception is an
//! internal object that never escapes, and that has no load at all, or has them all before a barrier of the
//! whole block that dominates the store.

use rustc_hash::{FxHashMap, FxHashSet};

use super::mentions::may_name;
use super::{Cfg, Dominators, Escapes, Root};
use crate::intrinsics::Kind;
use crate::{AddrSpace, Function, Inst, Module, Op, Symbol, Value};

/// The shared objects whose every access is in plain sight.
pub struct SharedObjects {
    /// Each object, with the functions that read it.
    readers: FxHashMap<Symbol, FxHashSet<Symbol>>,
    /// The functions that are called, and so cannot be taken to run once in each thread.
    called: FxHashSet<Symbol>,
}

/// The operand position that `op` only writes through, in a plain way.
fn written_operand(function: &Function, op: &Op) -> Option<usize> {
    match (op, op.intrinsic()) {
        (Op::Store { access, .. }, _) if access.is_plain() => Some(1),
        (Op::Call(call), Some(Kind::Memset | Kind::Memcpy | Kind::Memmove)) => {
            function.as_int(*call.args.last()?)?.is_zero().then_some(0)
        }
        _ => None,
    }
}

/// The globals that `inst` may read.
fn globals_read(function: &Function, escapes: &Escapes, inst: Inst) -> Vec<Symbol> {
    let op = &function[inst].op;
    if op.access().is_none() && op.as_call().is_none() {
        return Vec::new();
    }
    let written = written_operand(function, op);
    let read = op.operands().into_iter().enumerate().filter(|&(position, _)| Some(position) != written);
    read.filter_map(|(_, &pointer)| global_behind(function, escapes, pointer)).collect()
}

fn global_behind(function: &Function, escapes: &Escapes, pointer: Value) -> Option<Symbol> {
    match escapes.root(function, pointer)? {
        Root::Global(name) => Some(name),
        _ => None,
    }
}

impl SharedObjects {
    pub fn new(module: &Module) -> Self {
        let candidates = module
            .globals
            .values()
            .filter(|global| global.space == AddrSpace::SHARED && global.linkage.is_local());
        let mut readers: FxHashMap<_, FxHashSet<_>> =
            candidates.map(|global| (global.name.clone(), FxHashSet::default())).collect();
        let mut called = FxHashSet::default();
        if readers.is_empty() {
            return Self { readers, called };
        }
        let initializers = module.globals.values().filter_map(|global| global.initializer.as_ref());
        for constant in initializers.chain(module.aliases.values().map(|alias| &alias.target)) {
            constant.for_each_global(|name| drop(readers.remove(name)));
        }
        // Assembly and verbatim functions name globals in their text.
        let mut texts: Vec<&str> = module.asm.iter().map(String::as_str).collect();
        for function in module.functions.values() {
            if function.verbatim.is_some() {
                readers.clear();
            }
            let mut names_one = false;
            function
                .constants()
                .for_each(|it| it.for_each_global(|name| names_one |= readers.contains_key(name)));
            let escapes = names_one.then(|| Escapes::new(module, function));
            for root in escapes.iter().flat_map(Escapes::escaped) {
                if let Root::Global(name) = root {
                    readers.remove(name);
                }
            }
            for inst in function.insts() {
                match function[inst].op.as_call().map(|call| &call.callee) {
                    Some(crate::Callee::Asm(asm)) => texts.push(&asm.text),
                    Some(crate::Callee::Direct(name, None)) => called.extend([name.clone()]),
                    _ => {}
                }
                for name in escapes.iter().flat_map(|it| globals_read(function, it, inst)) {
                    readers.entry(name).and_modify(|readers| readers.extend([function.name.clone()]));
                }
            }
        }
        readers.retain(|name, _| !texts.iter().any(|text| may_name(text, name)));
        Self { readers, called }
    }

    /// All that [`Self::unread_writes`] knows of the object or the function `name`.
    pub fn facts(&self, module: &Module, name: &Symbol) -> String {
        let readers = self.readers.get(name).map(|it| (it.is_empty(), self.callees_read(module, name)));
        format!("{readers:?} {}", self.called.contains(name))
    }

    fn callees_read(&self, module: &Module, name: &Symbol) -> bool {
        let is_device_function = |reader: &Symbol| {
            self.called.contains(reader)
                || module.functions.get(reader).is_none_or(|reader| !reader.is_kernel())
        };
        self.readers[name].iter().any(is_device_function)
    }

    /// The plain writes in `function` that nothing can read.
    pub fn unread_writes(&self, module: &Module, function: &Function, escapes: &Escapes) -> FxHashSet<Inst> {
        // `function` may be a later version than the one that the readers were found in.
        let is_in_sight = |name: &Symbol| {
            self.readers.contains_key(name) && !escapes.has_escaped(&Root::Global(name.clone()))
        };
        let mut writes: FxHashMap<Symbol, Vec<Inst>> = FxHashMap::default();
        for inst in function.insts().filter(|_| !self.readers.is_empty()) {
            let op = &function[inst].op;
            let pointer = written_operand(function, op).map(|position| *op.operands()[position]);
            let name = pointer.and_then(|pointer| global_behind(function, escapes, pointer));
            if let Some(name) = name.filter(is_in_sight) {
                writes.entry(name).or_default().push(inst);
            }
        }
        let mut unread = FxHashSet::default();
        for (name, writes) in writes {
            if self.readers[&name].is_empty() {
                unread.extend(writes);
            } else if function.is_kernel() && !self.called.contains(&function.name) {
                let sealed = self.after_last_barrier(module, function, escapes, &name);
                unread.extend(writes.into_iter().filter(|write| sealed.contains(write)));
            }
        }
        unread
    }

    /// The instructions of a kernel that are dominated by a barrier after which `name` is never read.
    fn after_last_barrier(
        &self,
        module: &Module,
        kernel: &Function,
        escapes: &Escapes,
        name: &Symbol,
    ) -> FxHashSet<Inst> {
        let callees_read = self.callees_read(module, name);
        let reads = |inst: Inst| {
            let op = &kernel[inst].op;
            (callees_read && op.as_call().is_some() && op.intrinsic().is_none())
                || globals_read(kernel, escapes, inst).contains(name)
        };
        let cfg = Cfg::new(kernel);
        let dominators = Dominators::new(&cfg);
        let blocks = cfg.reverse_postorder().iter().copied();
        let reading = blocks.clone().filter(|&block| kernel[block].insts.iter().any(|&inst| reads(inst)));
        let before_a_read: FxHashSet<_> = cfg.reachable_before(reading.clone()).into_iter().collect();
        // Threads on another path may meet a barrier with one of their own, and read after that.
        let (reading, exits): (Vec<_>, _) = (reading.collect(), Dominators::post(&cfg));
        let follows_all_reads = |block| reading.iter().all(|&read| exits.dominates(block, read));

        let (mut sealed, mut sealed_blocks) = (FxHashSet::default(), FxHashSet::default());
        for block in blocks.filter(|block| !before_a_read.contains(block)) {
            let insts = &kernel[block].insts;
            let after_reads = insts.iter().rposition(|&inst| reads(inst)).map_or(0, |last| last + 1);
            let mut is_sealed =
                dominators.parent(block).is_some_and(|parent| sealed_blocks.contains(&parent));
            for &inst in &insts[after_reads..] {
                is_sealed = is_sealed
                    || (kernel[inst].op.intrinsic() == Some(Kind::BlockBarrier) && follows_all_reads(block));
                sealed.extend(is_sealed.then_some(inst));
            }
            sealed_blocks.extend(is_sealed.then_some(block));
        }
        sealed
    }
}
