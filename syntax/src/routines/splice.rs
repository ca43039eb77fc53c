//! Puts routines in the place of instructions.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use veriptx_ir::{Attachments, Bits, Block, Constant, Function, Inst, InstData, Module, Op, Type, Value};

use super::{Routine, Site};
use crate::text;

type Chooser<'c> = &'c dyn Fn(&Site) -> Option<Routine>;

pub(super) struct Splicer<'c> {
    choose: Chooser<'c>,
    /// Whether operands are frozen first. A routine may branch on one, or use it twice, where its operation does not.
    freezes: bool,
    /// By their text. `None` is one that is not well formed at the types in hand.
    parsed: FxHashMap<String, Option<Rc<Function>>>,
}

/// A routine, and whether it is for one lane.
type Plan = (Rc<Function>, bool);

impl<'c> Splicer<'c> {
    pub fn new(choose: Chooser<'c>, freezes: bool) -> Self {
        Self { choose, freezes, parsed: FxHashMap::default() }
    }

    pub fn expand(&mut self, module: &mut Cow<Module>) {
        for index in 0..module.functions.len() {
            let function = &module.functions[index];
            let site = |inst| Site { layout: &module.layout, function, data: &function[inst] };
            let plans: FxHashMap<_, _> =
                function.insts().filter_map(|inst| Some((inst, self.plan(&site(inst))?))).collect();
            if !plans.is_empty() {
                let expanded = splice(function, &plans, self.freezes);
                module.to_mut().define(expanded);
            }
        }
    }

    fn plan(&mut self, site: &Site) -> Option<Plan> {
        let (body, is_lanewise) = match (self.choose)(site)? {
            Routine::Lane(body) => (body, true),
            Routine::Whole(body) => (body, false),
        };
        let spell = |ty: &Type| if is_lanewise { ty.scalar() } else { ty }.to_string();
        let operands = site.data.op.operands().into_iter().zip('a'..);
        let params: Vec<_> =
            operands.map(|(&it, name)| format!("{} %{name}", spell(site.function.type_of(it)))).collect();
        let source =
            format!("define {} @routine({}) {{\nentry:\n{body}\n}}", spell(&site.data.ty), params.join(", "));
        if !self.parsed.contains_key(&source) {
            let routine = text::parse(&source).ok().map(|mut module| {
                module.layout = site.layout.clone();
                let mut module = Cow::Owned(module);
                self.expand(&mut module);
                Rc::new(module.functions[0].clone())
            });
            self.parsed.insert(source.clone(), routine);
        }
        Some((self.parsed[&source].clone()?, is_lanewise))
    }
}

fn splice(original: &Function, plans: &FxHashMap<Inst, Plan>, freezes: bool) -> Function {
    let mut cursor = Cursor::new(original);
    let (mut results, mut ends) = (FxHashMap::default(), FxHashMap::default());
    for &block in &original.layout {
        cursor.enter(block);
        let mut insts = std::mem::take(&mut cursor.function[block].insts);
        if block == original.entry() {
            // An `alloca` is static only while it is in the entry block.
            insts.sort_by_key(|&it| !matches!(original[it].op, Op::Alloca { count: Value::Const(_), .. }));
        }
        for inst in insts {
            cursor.function[inst].records.clear();
            match plans.get(&inst) {
                Some(plan) => results
                    .extend(cursor.replace(&original[inst], plan, freezes).map(|it| (Value::Inst(inst), it))),
                None => cursor.function[cursor.block].insts.push(inst),
            }
        }
        ends.insert(block, cursor.block);
    }
    let mut function = cursor.function;
    for phi in original.layout.iter().flat_map(|&block| original.phis(block)) {
        function[phi].op.blocks_mut().into_iter().for_each(|from| *from = ends[from]);
    }
    for inst in function.insts().collect::<Vec<_>>() {
        function[inst].op.operands_mut().into_iter().for_each(|it| *it = *results.get(it).unwrap_or(it));
    }
    function
}

/// Appends instructions to a function whose blocks are being laid out again.
pub(super) struct Cursor {
    pub function: Function,
    pub block: Block,
    /// The line and the location of the instruction that is being replaced.
    place: (u32, Attachments),
}

impl Cursor {
    pub fn new(original: &Function) -> Self {
        let mut function = original.clone();
        function.layout.clear();
        Self { function, block: original.entry(), place: Default::default() }
    }

    pub fn enter(&mut self, block: Block) {
        self.function.layout.push(block);
        self.block = block;
    }

    pub fn stand_for(&mut self, old: &InstData) {
        let location = old.metadata.0.iter().filter(|(kind, _)| **kind == *"dbg");
        self.place = (old.line, Attachments(location.cloned().collect()));
    }

    pub fn emit(&mut self, op: Op, ty: Type) -> Inst {
        let (line, metadata) = self.place.clone();
        self.function.append(self.block, InstData { line, metadata, ..InstData::new(op, ty) })
    }

    pub fn int(&mut self, value: u64) -> Value {
        self.function.constant(Constant::int(Bits::new(64, value)))
    }

    fn replace(&mut self, old: &InstData, (routine, is_lanewise): &Plan, freezes: bool) -> Option<Value> {
        self.stand_for(old);
        let steady = |&value: &Value| {
            let ty = self.function.type_of(value).clone();
            let is_steady = ty.holds_pointer() || self.function.as_int(value).is_some();
            if is_steady || !freezes { value } else { self.emit(Op::Freeze { value }, ty).into() }
        };
        let args: Vec<_> = old.op.operands().into_iter().map(steady).collect();
        let Some(len) = old.ty.vector_len().filter(|_| *is_lanewise) else {
            return self.inline(routine, &args);
        };
        let mut vector = self.function.constant(Constant::zero(old.ty.clone()));
        for lane in 0..len {
            let index = self.int(lane);
            let of_lane = |&vector: &Value| match self.function.type_of(vector).clone() {
                Type::Vector(lanes) => {
                    self.emit(Op::ExtractElement { vector, index }, lanes.element.clone()).into()
                }
                _ => vector,
            };
            let args: Vec<_> = args.iter().map(of_lane).collect();
            let element = self.inline(routine, &args)?;
            vector = self.emit(Op::InsertElement { vector, element, index }, old.ty.clone()).into();
        }
        Some(vector)
    }

    fn inline(&mut self, routine: &Function, args: &[Value]) -> Option<Value> {
        let mut blocks = FxHashMap::from_iter([(routine.entry(), self.block)]);
        let (mut copies, mut result) = (FxHashMap::default(), None);
        for &block in &routine.layout {
            if block != routine.entry() {
                blocks.insert(block, self.function.create_block(None));
                self.enter(blocks[&block]);
            }
            for &inst in &routine[block].insts {
                match routine[inst].op.clone() {
                    Op::Return { value } => result = value,
                    op => _ = copies.insert(inst, self.emit(op, routine[inst].ty.clone())),
                }
            }
        }
        let translate = |function: &mut Function, value| match value {
            Value::Param(index) => args[index as usize],
            Value::Inst(inst) => copies[&inst].into(),
            Value::Const(constant) => function.constant(routine[constant].clone()),
        };
        for (inst, &copy) in routine.insts().filter_map(|inst| Some((inst, copies.get(&inst)?))) {
            let mut op = routine[inst].op.clone();
            op.operands_mut().into_iter().for_each(|it| *it = translate(&mut self.function, *it));
            op.blocks_mut().into_iter().for_each(|it| *it = blocks[it]);
            (self.function[copy].op, self.function[copy].flags) = (op, routine[inst].flags);
        }
        result.map(|value| translate(&mut self.function, value))
    }
}
