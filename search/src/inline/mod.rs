//! Puts bodies in the place of calls, in the order that the validator's `inline` rule reads.

mod locations;

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::analysis::{Cfg, LoopMark};
use veriptx_ir::{
    Attribute, Attributes, Bits, Block, Constant, Function, Inst, InstData, Module, Op, Type, Value,
};
use veriptx_verify::rules::copy::{Body, looping_blocks, needs_markers};

use self::locations::relocate;

/// Gives the body that is to take the place of an instruction. It is told whether that is in a loop, and through how many
/// calls it came.
pub type Chooser<'a, 'm> = &'a mut dyn FnMut(&Function, Inst, bool, usize) -> Option<Rc<Body<'m>>>;

/// A block, what is to go into it, and whether it is in a loop.
type Piece = (Block, Vec<Inst>, bool);

pub struct Splicer<'a, 'm> {
    module: &'m Module,
    chooser: Chooser<'a, 'm>,
    result: &'a mut Function,
    /// Those that go to the start of the function.
    allocas: Vec<Inst>,
    /// The terminators whose loops have to make progress, each with the number of calls that it is below.
    promises: Vec<(Inst, usize)>,
    /// The deepest body with a loop that is allowed to run for ever.
    spinner: Option<usize>,
}

impl<'a, 'm> Splicer<'a, 'm> {
    /// Inlines the calls of `function` that `chooser` wants, and those that they bring. Metadata on aliasing
    /// is left to the caller.
    pub fn run(module: &'m Module, function: &'a mut Function, chooser: Chooser<'a, 'm>) {
        let looping = looping_blocks(&Cfg::new(function));
        let piece = |block: Block| (block, function[block].insts.clone(), looping.contains(block));
        let pieces = function.layout.iter().copied().map(piece).collect();
        let (entry, (allocas, promises, spinner)) = (function.entry(), Default::default());
        function.layout.clear();
        let mut this = Self { module, chooser, result: function, allocas, promises, spinner };
        this.lay_out(pieces, 0);

        let Self { result, allocas, promises, spinner, .. } = this;
        result[entry].insts.splice(0..0, allocas);
        if let Some(depth) = spinner {
            let attributes = &mut result.attributes.function;
            *attributes = attributes.filtered(|it| *it != Attribute::Flag("mustprogress".into()));
            promises
                .iter()
                .filter(|it| it.1 < depth)
                .for_each(|it| result[it.0].metadata.remove(&[LoopMark::KIND]));
        }
    }

    /// Gives the block in which each of `pieces` ends, where that is another.
    fn lay_out(&mut self, pieces: Vec<Piece>, depth: usize) -> FxHashMap<Block, Block> {
        let mut ends = FxHashMap::default();
        for &(block, ref insts, repeats) in &pieces {
            let mut current = block;
            self.result.layout.push(block);
            self.result[block].insts.clear();
            for &inst in insts {
                match (self.chooser)(self.result, inst, repeats, depth) {
                    Some(body) => {
                        current = stacker::maybe_grow(64 << 10, 1 << 20, || {
                            self.splice(current, inst, &body, repeats, depth + 1)
                        })
                    }
                    None => self.result[current].insts.push(inst),
                }
            }
            let mark = LoopMark::at(self.result, current).map(|it| LoopMark::new(self.module, it));
            self.promises.extend(
                insts.last().filter(|_| mark.is_some_and(|it| it.must_progress())).map(|&it| (it, depth)),
            );
            ends.extend((current != block).then_some((block, current)));
        }
        for (block, ..) in pieces.iter().filter(|_| !ends.is_empty()) {
            for phi in self.result.phis(*block).collect::<Vec<_>>() {
                self.result[phi].op.blocks_mut().into_iter().for_each(|it| *it = *ends.get(it).unwrap_or(it));
            }
        }
        ends
    }

    /// Ends `block` with the body, and gives the block that goes on after it. The call becomes a phi there.
    fn splice(&mut self, block: Block, inst: Inst, body: &Body<'_>, repeats: bool, depth: usize) -> Block {
        let (site, callee) = (self.result[inst].clone(), body.function);
        let Op::Call(call) = &site.op else { unreachable!("only a call is chosen") };
        let (mut args, mut fresh, mut copies) = (call.args.clone(), Vec::new(), Vec::new());
        for (index, arg) in args.iter_mut().enumerate() {
            if let Some(ty) = callee.attributes.param(index).typed("byval") {
                let [ours, theirs] = [&call.attributes, &callee.attributes]
                    .map(|it| it.param(index).int("align").unwrap_or(1));
                let align = ours.max(theirs).max(self.module.layout.preferred_align(ty));
                let count = self.result.constant(Constant::int(Bits::new(32, 1)));
                let copy = self
                    .result
                    .create_inst(InstData::new(Op::Alloca { element: ty.clone(), count, align }, Type::PTR));
                self.allocas.push(copy);
                fresh.push(copy);
                copies.push((
                    copy,
                    std::mem::replace(arg, copy.into()),
                    self.module.layout.alloc_size(ty),
                    [align, ours],
                ));
            }
        }
        let rest = self.result.create_block(None);
        let (mut pieces, mut incoming) = self.copy_body(body, &args, &site, rest, &mut fresh);
        pieces.iter_mut().for_each(|piece| piece.2 |= repeats);

        fresh.retain(|&it| needs_markers(self.result, it, repeats));
        fresh.iter().for_each(|&alloca| self.mark_lifetime(block, "start", alloca));
        for (copy, original, size, aligns) in copies {
            let [size, volatile] =
                [Bits::new(64, size), Bits::zero(1)].map(|it| self.result.constant(Constant::int(it)));
            let params =
                aligns.map(|align| Attributes::from_iter([Attribute::Int("align".into(), align)])).into();
            self.call_intrinsic(
                block,
                "llvm.memcpy.p0.p0.i64".into(),
                vec![copy.into(), original, size, volatile],
                params,
            );
        }
        self.result.append(block, InstData::new(Op::Jump { target: pieces[0].0 }, Type::Void));

        let ends = self.lay_out(pieces, depth);
        self.result.layout.push(rest);
        if site.ty != Type::Void {
            incoming.iter_mut().for_each(|(from, _)| *from = *ends.get(from).unwrap_or(from));
            self.result[inst] =
                InstData { name: site.name, line: site.line, ..InstData::new(Op::Phi { incoming }, site.ty) };
            self.result[rest].insts.push(inst);
        }
        fresh.iter().for_each(|&alloca| self.mark_lifetime(rest, "end", alloca));
        self.spinner = self.spinner.max(body.may_spin.then_some(depth));
        rest
    }

    /// Gives the copy, and what it returns from where. `fresh` gets its allocas that no marker brings to life.
    fn copy_body(
        &mut self,
        body: &Body<'_>,
        args: &[Value],
        site: &InstData,
        rest: Block,
        fresh: &mut Vec<Inst>,
    ) -> (Vec<Piece>, Vec<(Block, Value)>) {
        let (callee, result) = (body.function, &mut *self.result);
        let (mut blocks, mut insts) =
            (SecondaryMap::with_default(rest), SecondaryMap::<Inst, Option<Inst>>::new());
        callee
            .layout
            .iter()
            .for_each(|&block| blocks[block] = result.create_block(callee[block].name.clone()));
        callee.insts().for_each(|inst| insts[inst] = Some(result.create_inst(callee[inst].clone())));
        let (mut pieces, mut returned) = (Vec::new(), Vec::new());
        for &block in &callee.layout {
            let mut contents = Vec::with_capacity(callee[block].insts.len());
            for (old, copy) in callee[block].insts.iter().filter_map(|&inst| Some((inst, insts[inst]?))) {
                let meaning = |&operand: &Value| match operand {
                    Value::Param(index) => args[index as usize],
                    Value::Inst(inst) => insts[inst].unwrap_or(inst).into(),
                    Value::Const(constant) => result.constant(callee[constant].clone()),
                };
                let operands: SmallVec<[Value; 4]> =
                    callee[old].op.operands().into_iter().map(meaning).collect();
                let data = &mut result[copy];
                data.op
                    .operands_mut()
                    .into_iter()
                    .zip(operands)
                    .for_each(|(place, operand)| *place = operand);
                data.op.blocks_mut().into_iter().for_each(|it| *it = blocks[*it]);
                data.records.clear();
                relocate(self.module, &mut data.metadata, site.metadata.get("dbg"));
                match &mut data.op {
                    // `tail` promises that no alloca of the function in hand is used.
                    Op::Call(call) => call.tail = call.tail.filter(|&tail| tail == "notail"),
                    Op::Return { value } => {
                        returned.extend(value.map(|value| (blocks[block], value)));
                        data.op = Op::Jump { target: rest };
                        data.metadata.0.retain(|it| *it.0 == *"dbg");
                    }
                    Op::Alloca { .. } => {
                        self.allocas.push(copy);
                        fresh.extend((!body.started.contains(old)).then_some(copy));
                        continue;
                    }
                    _ => {}
                }
                contents.push(copy);
            }
            pieces.push((blocks[block], contents, body.looping.contains(block)));
        }
        (pieces, returned)
    }

    fn mark_lifetime(&mut self, block: Block, edge: &str, alloca: Inst) {
        let space = self.result[alloca].ty.address_space().unwrap_or_default();
        self.call_intrinsic(
            block,
            format!("llvm.lifetime.{edge}.p{}", space.0),
            vec![alloca.into()],
            Vec::new(),
        );
    }

    fn call_intrinsic(&mut self, block: Block, name: String, args: Vec<Value>, params: Vec<Attributes>) {
        let mut call = self.result.plain_call(&name, args, Type::Void);
        call.attributes.params = params;
        self.result.append(block, InstData::new(Op::Call(Box::new(call)), Type::Void));
    }
}
