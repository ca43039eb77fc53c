//! The `inline` rule: calls give way to copies of their callees, to any depth.
//!
//! The order of the target's blocks is the certificate. It is read once beside the source, and a call that it does not
//! have must be followed by these, in this order:
//!
//! ```text
//!   call void @llvm.lifetime.start(ptr %slot)    for each alloca that needs it, unless the callee starts it itself
//!   call void @llvm.memcpy(ptr %copy, ptr %arg)  for each `byval` argument
//!   br label %entry
//! entry:                                         the callee's blocks, in their order, and with no allocas
//!   br label %rest                               for each `ret`
//! rest:
//!   %result = phi                                of what each returns
//!   call void @llvm.lifetime.end(ptr %slot)
//! ```
//!
//! The allocas of all callees stand first in the function. The reading pairs each instruction with its original in a
//! *frame*, which is a chain of calls. Then each pair must be the same operation, on paired operands and to paired blocks.

mod callees;

use std::iter::Copied;
use std::slice::Iter;

use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{Cfg, LoopMark, ModuleEffects};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::wellformed::NOUNDEF_RESULT;
use veriptx_ir::{
    Attribute, Attributes, Block, Call, Convention, Function, Inst, InstData, Metadata, MetadataNode, Module,
    Op, Symbol, Type, Value,
};

pub use self::callees::{Body, Callees, looping_blocks};
use crate::UNCOPIABLE_METADATA;

/// An index into [`Reading::frames`]. The source itself is the first.
type FrameId = usize;

struct Frame<'m> {
    function: &'m Function,
    /// What each parameter is.
    args: Vec<Meaning>,
    /// Whether a frame below it is allowed to run for ever.
    calls_spinner: bool,
}

#[derive(Clone, Copy)]
enum Meaning {
    Of(FrameId, Value),
    /// An alloca of the target.
    Copy(Inst),
}

/// A `ret` of a callee: the block of the target that it ends, where that jumps, and the value.
type Return = (Block, Block, Option<Value>);

struct Reading<'m> {
    module: &'m Module,
    callees: Callees<'m>,
    target: &'m Function,
    /// What is still to be read of the target: its blocks, the rest of the current one, and its new allocas.
    blocks: Copied<Iter<'m, Block>>,
    block: Block,
    insts: &'m [Inst],
    allocas: Copied<Iter<'m, Inst>>,
    frames: Vec<Frame<'m>>,
    values: FxHashMap<(FrameId, Inst), Inst>,
    /// The blocks of the target in which each block starts and ends.
    spans: FxHashMap<(FrameId, Block), [Block; 2]>,
    /// Each instruction that is a copy, after its original.
    copies: Vec<(FrameId, Inst, Inst)>,
    /// The operands of what is no copy, after what they must be.
    operands: Vec<(Meaning, Value)>,
}

/// `None` unless `target` is `source` with some calls inlined. Both are well formed, and have a model.
pub(crate) fn check(
    module: &Module,
    effects: &ModuleEffects,
    [source, target]: [&Function; 2],
) -> Option<()> {
    let first = &target[target.entry()].insts;
    let is_new_alloca = |&&it: &&Inst| !source.owns(it.into()) && matches!(target[it].op, Op::Alloca { .. });
    let count = first.iter().take_while(is_new_alloca).count();
    let mut this = Reading {
        module,
        callees: Callees::new(module, effects),
        target,
        blocks: target.layout[1..].iter().copied(),
        block: target.entry(),
        insts: &first[count..],
        allocas: first[..count].iter().copied(),
        frames: vec![Frame { function: source, args: Vec::new(), calls_spinner: false }],
        values: FxHashMap::default(),
        spans: FxHashMap::default(),
        copies: Vec::new(),
        operands: Vec::new(),
    };
    let looping = looping_blocks(&Cfg::new(source));
    this.read_frame(0, &|block| looping.contains(block))?;
    let is_all_read = this.insts.is_empty() && this.blocks.next().is_none() && this.allocas.next().is_none();
    let may_promise = !this.frames[0].calls_spinner || !target.attributes.function.has("mustprogress");
    (is_all_read
        && may_promise
        && this.operands.iter().all(|&(old, new)| this.is_paired(old, new))
        && this.copies.iter().all(|&(frame, old, new)| this.is_copy(frame, old, new)))
    .then_some(())
}

/// Whether a callee's `alloca` is to live only as long as its call. In a loop, each iteration has to find it with nothing
/// left in it. An array is likely to stay on the stack, where others can then have its bytes.
pub fn needs_markers(function: &Function, alloca: Inst, repeats: bool) -> bool {
    repeats || matches!(function[alloca].op, Op::Alloca { element: Type::Array(..), .. })
}

fn is_bare(data: &InstData) -> bool {
    data.flags.is_empty() && data.metadata.0.iter().all(|it| *it.0 == *"dbg")
}

impl<'m> Reading<'m> {
    fn next_inst(&mut self) -> Option<Inst> {
        self.insts.split_off_first().copied()
    }

    fn next_block(&mut self) -> Option<Block> {
        self.block = self.blocks.next().filter(|_| self.insts.is_empty())?;
        self.insts = &self.target[self.block].insts;
        Some(self.block)
    }

    /// Where the next instruction goes, if that is a bare jump.
    fn next_jump(&mut self) -> Option<Block> {
        let data = &self.target[self.next_inst()?];
        if let Op::Jump { target } = data.op { is_bare(data).then_some(target) } else { None }
    }

    /// The next instruction, if that is a bare call of this kind.
    fn peek(&self, kind: Kind) -> Option<&'m Call> {
        let data = &self.target[*self.insts.first()?];
        let call = data.op.as_call().filter(|_| data.op.intrinsic() == Some(kind) && is_bare(data))?;
        let is_plain = call.tail.is_none() && call.convention == Convention::C;
        (is_plain && call.attributes.function.is_empty() && call.attributes.result.is_empty()).then_some(call)
    }

    /// Reads a marker of this kind for each of `allocas`.
    fn read_markers(&mut self, kind: Kind, allocas: &[Inst]) -> Option<()> {
        allocas.iter().try_for_each(|&alloca| {
            let call = self.peek(kind).filter(|it| it.attributes.params.iter().all(Attributes::is_empty))?;
            self.next_inst().filter(|_| call.args == [alloca.into()]).map(drop)
        })
    }

    /// Reads the blocks of a frame, of which the first is the current one.
    fn read_frame(&mut self, frame: FrameId, repeats: &dyn Fn(Block) -> bool) -> Option<Vec<Return>> {
        let (function, mut returns) = (self.frames[frame].function, Vec::new());
        for &block in &function.layout {
            let start = if block == function.entry() { self.block } else { self.next_block()? };
            for &old in &function[block].insts {
                let next = self.insts.first().and_then(|&it| self.target[it].op.as_call());
                match &function[old].op {
                    Op::Alloca { .. } if frame > 0 => {}
                    &Op::Return { value } if frame > 0 => {
                        returns.push((self.block, self.next_jump()?, value))
                    }
                    Op::Call(call) if call.callee.name() != next.and_then(|it| it.callee.name()) => {
                        stacker::maybe_grow(64 << 10, 1 << 20, || {
                            self.read_call(frame, old, call, repeats(block))
                        })?
                    }
                    _ => self.next_inst().map(|new| self.pair(frame, old, new))?,
                }
            }
            self.spans.insert((frame, block), [start, self.block]);
        }
        Some(returns)
    }

    fn pair(&mut self, frame: FrameId, old: Inst, new: Inst) {
        self.values.insert((frame, old), new);
        self.copies.push((frame, old, new));
    }

    fn read_call(&mut self, caller: FrameId, inst: Inst, call: &Call, repeats: bool) -> Option<()> {
        let body = self.callees.body(self.frames[0].function, call, repeats).ok()?;
        let (callee, frame, layout, target) =
            (body.function, self.frames.len(), &self.module.layout, self.target);
        let (mut args, mut fresh, mut passed) = (Vec::new(), Vec::new(), Vec::new());
        for (index, &arg) in call.args.iter().enumerate() {
            let (own, arg) = (callee.attributes.param(index), self.meaning(caller, arg));
            let Some(ty) = own.typed("byval") else {
                args.push(arg);
                continue;
            };
            let copy = self.allocas.next()?;
            let Op::Alloca { ref element, count, align } = target[copy].op else { return None };
            let [ours, theirs] = [call.attributes.param(index), own].map(|it| it.int("align").unwrap_or(1));
            let is_aligned = align >= ours.max(theirs).max(layout.preferred_align(ty));
            let is_one = target.as_int(count).is_some_and(|it| it.is_one());
            (element == ty && is_one && is_aligned && target[copy].ty == Type::PTR && is_bare(&target[copy]))
                .then_some(())?;
            passed.push((copy, arg, layout.alloc_size(ty), [align, ours]));
            args.push(Meaning::Copy(copy));
            fresh.push(copy);
        }
        self.frames.push(Frame { function: callee, args, calls_spinner: false });
        for &old in
            callee[callee.entry()].insts.iter().filter(|&&it| matches!(callee[it].op, Op::Alloca { .. }))
        {
            let new = self.allocas.next()?;
            self.pair(frame, old, new);
            fresh.extend((!body.started.contains(old)).then_some(new));
        }
        fresh.retain(|&it| needs_markers(target, it, repeats));

        self.read_markers(Kind::LifetimeStart, &fresh)?;
        for (copy, original, size, aligns) in passed {
            let memcpy = self.peek(Kind::Memcpy)?;
            let [to, from, len, is_volatile] = memcpy.args[..] else { return None };
            let is_true = |(index, set): (usize, &Attributes)| {
                let most = aligns.get(index).copied().unwrap_or(0);
                set.iter().all(
                    |it| matches!(it, Attribute::Int(name, align) if **name == *"align" && *align <= most),
                )
            };
            let numbers = [len, is_volatile].map(|it| target.as_int(it).and_then(|it| it.to_u64()));
            let is_right = to == copy.into() && numbers == [Some(size), Some(0)];
            self.next_inst()
                .filter(|_| is_right && memcpy.attributes.params.iter().enumerate().all(is_true))?;
            self.operands.push((original, from));
        }
        (self.next_jump()? == self.next_block()?).then_some(())?;

        let returns = self.read_frame(frame, &|block| repeats || body.looping.contains(block))?;
        let rest = self.next_block()?;
        returns.iter().all(|it| it.1 == rest).then_some(())?;
        if call.signature.result != Type::Void {
            let phi = self.next_inst()?;
            let Op::Phi { incoming } = &target[phi].op else { return None };
            let mut data = target[phi].clone();
            if [&call.attributes, &callee.attributes].iter().any(|it| it.result.has("noundef")) {
                data.metadata.remove(&[NOUNDEF_RESULT]);
            }
            (is_bare(&data) && incoming.len() == returns.len()).then_some(())?;
            for (&(from, new), (end, _, old)) in incoming.iter().zip(returns) {
                self.operands.push((self.meaning(frame, old.filter(|_| from == end)?), new));
            }
            self.values.insert((caller, inst), phi);
        }
        self.frames[caller].calls_spinner |= body.may_spin || self.frames[frame].calls_spinner;
        self.read_markers(Kind::LifetimeEnd, &fresh)
    }

    fn meaning(&self, frame: FrameId, value: Value) -> Meaning {
        match value {
            Value::Param(index) if frame > 0 => self.frames[frame].args[index as usize],
            _ => Meaning::Of(frame, value),
        }
    }

    fn is_paired(&self, old: Meaning, new: Value) -> bool {
        match old {
            Meaning::Copy(alloca) => new == alloca.into(),
            Meaning::Of(_, old @ Value::Param(_)) => new == old,
            Meaning::Of(frame, Value::Inst(old)) => {
                self.values.get(&(frame, old)).is_some_and(|&it| new == it.into())
            }
            Meaning::Of(frame, old) => {
                self.target.as_constant(new) == self.frames[frame].function.as_constant(old)
            }
        }
    }

    fn is_copy(&self, frame: FrameId, old: Inst, new: Inst) -> bool {
        let (old, new) = (&self.frames[frame].function[old], &self.target[new]);
        let mut expected = old.op.clone();
        for (theirs, &ours) in expected.operands_mut().into_iter().zip(new.op.operands()) {
            if !self.is_paired(self.meaning(frame, *theirs), ours) {
                return false;
            }
            *theirs = ours;
        }
        // A phi names the end of a block, and a jump its start.
        let edge = usize::from(matches!(old.op, Op::Phi { .. }));
        for block in expected.blocks_mut() {
            let Some(span) = self.spans.get(&(frame, *block)) else { return false };
            *block = span[edge];
        }
        if let Op::Call(call) = &mut expected {
            // `tail` promises that no alloca of the function in hand is used.
            call.tail = call.tail.filter(|&tail| frame == 0 || tail == "notail");
        }
        let is_kept = |(kind, node): &(Symbol, Metadata)| match kind.as_str() {
            "dbg" => true,
            LoopMark::KIND => {
                old.metadata.get(kind).is_some_and(|old| self.promises_no_more(frame, node, old))
            }
            "tbaa" | "tbaa.struct" => old.metadata.get(kind) == Some(node),
            kind => !UNCOPIABLE_METADATA.contains(&kind) && old.metadata.get(kind) == Some(node),
        };
        (&new.op, &new.ty, new.flags) == (&expected, &old.ty, old.flags) && new.metadata.0.iter().all(is_kept)
    }

    /// Whether the loop mark `new` says only what `old` does, and can keep its word.
    fn promises_no_more(&self, frame: FrameId, new: &Metadata, old: &Metadata) -> bool {
        let operands = |mark| self.module.node(mark).map(MetadataNode::operands);
        let is_inherited = |part: &Metadata| {
            self.module.node(part).is_some_and(|it| it.fields.is_empty())
                || (part != old && operands(old).is_some_and(|mut all| all.any(|it| it == part)))
        };
        (new == old || operands(new).is_some_and(|mut all| all.all(is_inherited)))
            && !(self.frames[frame].calls_spinner && LoopMark::new(self.module, new).must_progress())
    }
}
