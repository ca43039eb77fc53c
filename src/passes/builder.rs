//! Makes the new instructions of one rewrite.

use cranelift_entity::SecondaryMap;
use veriptx_ir::{Attachments, Bits, CastOp, Constant, Function, Inst, InstData, Op, Type, Value};

use crate::rewrite::Edit;

pub(super) struct Builder<'f> {
    pub function: &'f mut Function,
    pub edits: Vec<Edit>,
    /// New instructions go in front of it, and take its place in the program for debuggers.
    pub before: Inst,
}

impl<'f> Builder<'f> {
    pub fn new(function: &'f mut Function, before: Inst) -> Self {
        Self { function, edits: Vec::new(), before }
    }

    pub fn insert(&mut self, op: Op, ty: Type) -> Inst {
        let model = &self.function[self.before];
        let location = model.metadata.0.iter().filter(|(kind, _)| **kind == *"dbg").cloned().collect();
        let data = InstData { metadata: Attachments(location), line: model.line, ..InstData::new(op, ty) };
        let inst = self.function.create_inst(data);
        self.edits.push(Edit::Insert { inst, before: self.before });
        inst
    }

    /// A call of the intrinsic `name`.
    pub fn call(&mut self, name: &str, args: Vec<Value>, result: Type) -> Value {
        let op = self.function.plain_call(name, args, result.clone());
        self.insert(Op::Call(Box::new(op)), result).into()
    }

    /// Gives the instructions so far, for a place of the caller's choice.
    pub fn take(&mut self) -> Vec<Inst> {
        let inserted = |it| if let Edit::Insert { inst, .. } = it { Some(inst) } else { None };
        self.edits.drain(..).filter_map(inserted).collect()
    }

    pub fn int(&mut self, width: u32, value: u64) -> Value {
        self.function.constant(Constant::int(Bits::new(width, value)))
    }

    pub fn poison(&mut self, ty: Type) -> Value {
        self.function.constant(Constant::poison(ty))
    }

    pub fn cast(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        if *self.function.type_of(value) == ty {
            value
        } else {
            self.insert(Op::Cast { op, value }, ty).into()
        }
    }

    /// `pointer`, moved by some bytes.
    pub fn offset(&mut self, pointer: Value, bytes: i64) -> Value {
        if bytes == 0 {
            return pointer;
        }
        let (ty, indices) = (self.function.type_of(pointer).clone(), vec![self.int(64, bytes as u64)]);
        self.insert(Op::Gep { element: Type::Int(8), base: pointer, indices }, ty).into()
    }

    /// Gives the instruction that the builder stands at another operation, of the same type.
    /// This edit comes first, so reports show that instruction.
    pub fn redefine(&mut self, op: Op) {
        let as_data = Box::new(InstData::new(op, self.function[self.before].ty.clone()));
        self.edits.insert(0, Edit::Redefine { inst: self.before, as_data });
    }
}

/// The first place where something can use each value.
pub(super) struct Places {
    start: Inst,
    following: SecondaryMap<Inst, Option<Inst>>,
}

impl Places {
    pub fn new(function: &Function) -> Self {
        let mut following = SecondaryMap::new();
        for &block in &function.layout {
            let (insts, phis) = (&function[block].insts, function.phis(block).count());
            insts
                .iter()
                .zip(1..)
                .for_each(|(&inst, next)| following[inst] = insts.get(next.max(phis)).copied());
        }
        Self { start: function[function.entry()].insts[0], following }
    }

    /// The instruction to insert before.
    pub fn after(&self, value: Value) -> Inst {
        value.as_inst().and_then(|inst| self.following[inst]).unwrap_or(self.start)
    }
}
