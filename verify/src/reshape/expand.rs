//! Expansion: a call gives way to the body that it runs.
//!
//! The promises of the call and of the callee's header are left out, which only takes undefined behaviour away.
//! An instance of a convergent operation is named by its call chain too, so each keeps an instance of its own.

use std::sync::Arc;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{Cfg, Cycles, LoopMark, ModuleEffects};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{
    Attachments, Attribute, AttributeList, Attributes, Bits, Block, Call, Callee, Constant, Convention,
    Function, Inst, InstData, Metadata, MetadataNode, Module, Op, Signature, Type, Value,
};

use super::progress::always_progresses;
use super::tidy::rename_predecessor;
use crate::check;

/// How many calls a location may have been inlined through, and still say so.
const MAX_LOCATION_DEPTH: usize = 24;

/// The attributes that change what the instructions of a function mean.
fn modes(function: &Function) -> Vec<&Attribute> {
    let is_mode = |attribute: &&Attribute| match attribute {
        Attribute::Text(key, value) => {
            (key.contains("fp-math") || key.contains("ftz"))
                && !["ieee", "ieee,ieee", "false"].contains(&value.as_str())
        }
        Attribute::Flag(name) | Attribute::Other(name, _) => {
            ["strictfp", "null_pointer_is_valid", "denormal_fpenv", "naked"].contains(&name.as_str())
        }
        _ => false,
    };
    function.attributes.function.iter().filter(is_mode).collect()
}

/// The function that `call` can be expanded to, or else why there is none. `repeats` says that it is in a loop.
pub fn expansion<'m>(
    module: &'m Module,
    effects: &ModuleEffects,
    caller: &Function,
    call: &Call,
    repeats: bool,
) -> Result<&'m Function, &'static str> {
    let ensure = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
    let callee = call.callee.name().filter(|_| call.callee.intrinsic().is_none());
    let callee = callee.and_then(|name| module.functions.get(name)).filter(|it| it.has_body());
    let callee = callee.ok_or("its body is not here")?;
    ensure(!callee.linkage.is_replaceable(), "the linker may replace it")?;
    let is_plain = (&call.signature, &call.convention) == (&callee.signature, &callee.convention);
    ensure(is_plain && !callee.is_kernel() && !callee.signature.variadic, "it is not an ordinary call")?;
    for (index, ty) in callee.signature.params.iter().enumerate() {
        let [ours, theirs] = [&call.attributes, &callee.attributes].map(|list| list.param(index));
        let is_odd = |set: &Attributes| set.typed("inalloca").or(set.typed("preallocated")).is_some();
        let is_copy = theirs.typed("byval").is_some();
        let agree = ours.typed("byval") == theirs.typed("byval") && (!is_copy || *ty == Type::PTR);
        ensure(agree && !is_odd(ours) && !is_odd(theirs), "an argument is passed in an unusual way")?;
    }
    // For `float`, `ieee` is not nothing: it overrides the mode of all types.
    let single = |it: &'_ Function| {
        let set = &it.attributes.function;
        set.text("denormal-fp-math-f32")
            .or(set.text("denormal-fp-math"))
            .filter(|it| !["ieee", "ieee,ieee"].contains(it))
            .map(String::from)
    };
    ensure(single(caller) == single(callee), "its arithmetic has another mode")?;
    let (ours, theirs) = (modes(caller), modes(callee));
    ensure(
        ours.len() == theirs.len() && ours.iter().all(|it| theirs.contains(it)),
        "its arithmetic has another mode",
    )?;
    ensure(check::unmodelled(module, callee).is_none(), "it has something with no model")?;

    let cfg = Cfg::new(callee);
    let returns = |block: &Block| matches!(callee.terminator(*block), Op::Return { .. });
    let returning: Vec<Block> = cfg.reverse_postorder().iter().copied().filter(returns).collect();
    ensure(!returning.is_empty(), "it never returns")?;
    let goes_on: FxHashSet<Block> =
        cfg.reachable_before(returning.clone()).into_iter().chain(returning).collect();
    for (block, inst) in
        callee.layout.iter().flat_map(|&block| callee[block].insts.iter().map(move |&it| (block, it)))
    {
        let op = &callee[inst].op;
        if let Op::Alloca { count, .. } = op {
            ensure(block == callee.entry() && callee.as_int(*count).is_some(), "it has a dynamic alloca")?;
        }
        if let Op::Call(inner) = op {
            let name = inner.callee.name().map_or("", |name| name.as_str());
            let is_unknown =
                name.starts_with("llvm.") && !name.starts_with("llvm.nvvm.") && op.intrinsic().is_none();
            let depends_on_frame =
                is_unknown || name.starts_with("llvm.stacksave") || inner.tail == Some("musttail");
            ensure(!depends_on_frame, "it may depend on having a frame of its own")?;
        }
        // Such a block would be outside the caller's loop, where threads from different iterations meet.
        let leaves_loop = repeats && !goes_on.contains(&block) && op.intrinsic() != Some(Kind::Exit);
        ensure(
            !(leaves_loop && effects.of(module, callee, inst).convergent),
            "a convergent operation would leave a loop",
        )?;
    }
    Ok(callee)
}

/// `None` if one of `calls` cannot be expanded.
pub(super) fn expand(
    module: &Module,
    effects: &ModuleEffects,
    function: &Function,
    calls: &[Inst],
) -> Option<Function> {
    let cycles = Cycles::new(&Cfg::new(function));
    let wanted: FxHashSet<&Inst> = calls.iter().collect();
    let mut this = Expander { module, result: function.clone(), allocas: Vec::new(), may_spin: false };
    this.result.layout.clear();
    for &block in &function.layout {
        let (mut current, repeats) = (block, cycles.innermost(block).is_some());
        this.result.layout.push(block);
        this.result[block].insts.clear();
        for &inst in &function[block].insts {
            match function[inst].op.as_call().filter(|_| wanted.contains(&inst)) {
                Some(call) => {
                    let callee = expansion(module, effects, function, call, repeats).ok()?;
                    current = this.splice(current, inst, call, callee, repeats);
                }
                None => this.result[current].insts.push(inst),
            }
        }
        for next in function.terminator(block).successors() {
            rename_predecessor(&mut this.result, next, block, current);
        }
    }
    if this.may_spin {
        let attributes = &mut this.result.attributes.function;
        *attributes = attributes.filtered(|it| *it != Attribute::Flag("mustprogress".into()));
        let promises = |inst: &Inst| {
            function[*inst]
                .metadata
                .get(LoopMark::KIND)
                .is_some_and(|it| LoopMark::new(module, it).must_progress())
        };
        function
            .insts()
            .filter(promises)
            .for_each(|inst| this.result[inst].metadata.remove(&[LoopMark::KIND]));
    }
    this.result[function.entry()].insts.splice(0..0, this.allocas);
    Some(this.result)
}

struct Expander<'m> {
    module: &'m Module,
    result: Function,
    /// Those that go to the start of the function.
    allocas: Vec<Inst>,
    /// Whether a callee has a loop that is allowed to run for ever.
    may_spin: bool,
}

impl Expander<'_> {
    /// Ends `block` with the body, and gives the block that goes on after it. The call becomes a phi there.
    fn splice(&mut self, block: Block, inst: Inst, call: &Call, callee: &Function, repeats: bool) -> Block {
        let site = self.result[inst].clone();
        let (first_alloca, mut args, mut copies) = (self.allocas.len(), call.args.clone(), Vec::new());
        for (index, arg) in args.iter_mut().enumerate() {
            if let Some(ty) = callee.attributes.param(index).typed("byval") {
                let stated = callee.attributes.param(index).int("align");
                let align = stated.unwrap_or(1).max(self.module.layout.preferred_align(ty));
                let count = self.result.constant(Constant::int(Bits::new(32, 1)));
                let data = InstData::new(Op::Alloca { element: ty.clone(), count, align }, Type::PTR);
                let copy = self.result.create_inst(data);
                self.allocas.push(copy);
                let aligns = [align, call.attributes.param(index).int("align").unwrap_or(1)];
                copies.push((
                    copy,
                    std::mem::replace(arg, copy.into()),
                    self.module.layout.alloc_size(ty),
                    aligns,
                ));
            }
        }
        let rest = self.result.create_block(None);
        let (entry, incoming, started) = self.copy_body(callee, &args, &site, rest);

        // One slot serves every iteration, so each has to find it with nothing left in it.
        let fresh: Vec<Inst> =
            self.allocas[first_alloca..].iter().copied().filter(|it| !started.contains(*it)).collect();
        fresh.iter().filter(|_| repeats).for_each(|&alloca| self.mark_lifetime(block, "start", alloca));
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
        self.result.append(block, InstData::new(Op::Jump { target: entry }, Type::Void));
        if site.ty != Type::Void {
            self.result[inst] =
                InstData { name: site.name, line: site.line, ..InstData::new(Op::Phi { incoming }, site.ty) };
            self.result[rest].insts.push(inst);
        }
        fresh.iter().filter(|_| repeats).for_each(|&alloca| self.mark_lifetime(rest, "end", alloca));
        self.result.layout.push(rest);

        self.may_spin |= !always_progresses(self.module, callee);
        rest
    }

    /// Gives the entry of the copy, what it returns from where, and its allocas that a marker brings to life.
    fn copy_body(
        &mut self,
        callee: &Function,
        args: &[Value],
        site: &InstData,
        rest: Block,
    ) -> (Block, Vec<(Block, Value)>, EntitySet<Inst>) {
        let (mut blocks, mut insts) =
            (SecondaryMap::with_default(rest), SecondaryMap::<Inst, Option<Inst>>::new());
        for &block in &callee.layout {
            blocks[block] = self.result.create_block(callee[block].name.clone());
            self.result.layout.push(blocks[block]);
        }
        callee.insts().for_each(|inst| insts[inst] = Some(self.result.create_inst(callee[inst].clone())));
        let (mut returned, mut started) = (Vec::new(), EntitySet::new());
        for &block in &callee.layout {
            for copy in callee[block].insts.iter().filter_map(|&inst| insts[inst]) {
                let mut data = self.result[copy].clone();
                data.op.blocks_mut().into_iter().for_each(|it| *it = blocks[*it]);
                for operand in data.op.operands_mut() {
                    *operand = match *operand {
                        Value::Param(index) => args[index as usize],
                        Value::Inst(inst) => insts[inst].unwrap_or(inst).into(),
                        Value::Const(constant) => self.result.constant(callee[constant].clone()),
                    };
                }
                data.records.clear();
                self.relocate(&mut data.metadata, site.metadata.get("dbg"));
                if data.op.intrinsic() == Some(Kind::LifetimeStart) {
                    started.extend(data.op.operands()[0].as_inst());
                }
                match &mut data.op {
                    // `tail` promises that no alloca of the function in hand is used.
                    Op::Call(call) => call.tail = call.tail.filter(|&tail| tail == "notail"),
                    Op::Return { value } => {
                        returned.extend(value.map(|value| (blocks[block], value)));
                        data.op = Op::Jump { target: rest };
                        data.metadata.remove(&[LoopMark::KIND]);
                    }
                    _ => {}
                }
                let is_alloca = matches!(data.op, Op::Alloca { .. });
                self.result[copy] = data;
                if is_alloca { &mut self.allocas } else { &mut self.result[blocks[block]].insts }.push(copy);
            }
        }
        (blocks[callee.entry()], returned, started)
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
        let types = args.iter().map(|&arg| self.result.type_of(arg).clone()).collect();
        let call = Call {
            callee: Callee::named(name.into()),
            signature: Arc::new(Signature { result: Type::Void, params: types, variadic: false }),
            args,
            metadata_args: Vec::new(),
            attributes: AttributeList { params, ..AttributeList::default() },
            convention: Convention::C,
            tail: None,
        };
        self.result.append(block, InstData::new(Op::Call(Box::new(call)), Type::Void));
    }

    /// Makes the locations in `metadata` say that they were reached through the call at `site`.
    fn relocate(&self, metadata: &mut Attachments, site: Option<&Metadata>) {
        let tuple = |operands: Vec<Metadata>| {
            let fields = operands.into_iter().map(|operand| (None, operand)).collect();
            Metadata::Inline(Arc::new(MetadataNode { distinct: false, kind: None, fields }))
        };
        let location = site.map(|site| {
            let own = metadata.get("dbg").and_then(|own| self.inlined_at(own, site, MAX_LOCATION_DEPTH));
            ("dbg".into(), own.unwrap_or_else(|| site.clone()))
        });
        metadata.remove(&["dbg", "DIAssignID"]);
        metadata.0.extend(location);
        // A loop's mark may name places in the callee, which have no way to say so.
        for (_, mark) in metadata.0.iter_mut().filter(|it| *it.0 == *LoopMark::KIND) {
            let operands = || self.module.node(mark).into_iter().flat_map(MetadataNode::operands);
            let is_place = |it: &Metadata| self.module.node(it).is_some_and(|node| node.kind.is_some());
            if operands().any(is_place) {
                let properties = operands().filter(|&it| it != mark && !is_place(it)).cloned();
                *mark = tuple([tuple(Vec::new())].into_iter().chain(properties).collect());
            }
        }
    }

    fn inlined_at(&self, location: &Metadata, site: &Metadata, depth: usize) -> Option<Metadata> {
        let depth_of_site = std::iter::successors(Some(site), |it| self.module.node(it)?.field("inlinedAt"));
        let node = self.module.node(location).filter(|_| depth_of_site.take(depth).count() < depth)?;
        let outer =
            node.field("inlinedAt").map_or(Some(site.clone()), |it| self.inlined_at(it, site, depth - 1))?;
        let own = node.fields.iter().filter(|field| field.0.as_deref() != Some("inlinedAt")).cloned();
        let fields = own.chain([(Some("inlinedAt".into()), outer)]).collect();
        Some(Metadata::Inline(Arc::new(MetadataNode { distinct: false, kind: node.kind.clone(), fields })))
    }
}
