//! Variadic functions, as NVPTX has them: the caller lays the extra arguments out as a struct, and passes its address as
//! one more parameter. A `va_list` is a pointer to the next argument.

use std::borrow::Cow;
use std::sync::Arc;

use veriptx_ir::{
    Access, BinaryOp, Bits, Call, Callee, CastOp, Constant, DataLayout, Function, InstData, Module, Op,
    Signature, Type, Value,
};

use super::splice::Cursor;

const LIST: Access = Access { align: 8, volatile: false, atomic: None };

pub(super) fn expand(module: &mut Cow<Module>) {
    for index in 0..module.functions.len() {
        let function = &module.functions[index];
        let is_variadic =
            function.signature.variadic && !function.is_kernel() && !function.name.starts_with("llvm.");
        let is_involved = |op: &Op| {
            matches!(op, Op::VaArg { .. })
                || op.as_call().is_some_and(|it| is_variadic_call(it) || verb(it).is_some())
        };
        if function.verbatim.is_some()
            || !(is_variadic || function.insts().any(|it| is_involved(&function[it].op)))
        {
            continue;
        }
        let mut function = function.clone();
        let extra = is_variadic.then(|| {
            function.signature = fixed(&function.signature);
            function.param_names.push(None);
            Value::Param(function.signature.params.len() as u32 - 1)
        });
        if function.has_body() {
            function = expand_body(&module.layout, &function, extra);
        }
        module.to_mut().define(function);
    }
}

fn fixed(signature: &Signature) -> Arc<Signature> {
    let params = signature.params.iter().cloned().chain([Type::PTR]).collect();
    Arc::new(Signature { result: signature.result.clone(), params, variadic: false })
}

fn is_variadic_call(call: &Call) -> bool {
    call.signature.variadic
        && !matches!(call.callee, Callee::Asm(_))
        && !call.callee.name().is_some_and(|name| name.starts_with("llvm."))
}

fn verb(call: &Call) -> Option<&'static str> {
    call.callee.intrinsic()?.name.strip_prefix("va_")
}

fn expand_body(layout: &DataLayout, original: &Function, extra: Option<Value>) -> Function {
    let mut cursor = Cursor::new(original);
    for &block in &original.layout {
        cursor.enter(block);
        for inst in std::mem::take(&mut cursor.function[block].insts) {
            let data = &original[inst];
            cursor.stand_for(data);
            let store = |value, pointer| Op::Store { value, pointer, access: LIST };
            let op = match (&data.op, data.op.as_call().and_then(verb), extra) {
                (Op::Call(call), Some("start"), Some(extra)) => store(extra, call.args[0]),
                (Op::Call(call), Some("copy"), _) => {
                    let next = cursor.emit(Op::Load { pointer: call.args[1], access: LIST }, Type::PTR);
                    store(next.into(), call.args[0])
                }
                (_, Some("end"), _) => continue,
                (&Op::VaArg { list }, ..) => cursor.next_argument(layout, list, &data.ty),
                (Op::Call(call), ..) if is_variadic_call(call) => cursor.pack_arguments(layout, call),
                (op, ..) => op.clone(),
            };
            cursor.function[inst].op = op;
            cursor.function[block].insts.push(inst);
        }
    }
    cursor.function
}

impl Cursor {
    fn advance(&mut self, base: Value, bytes: Value) -> Value {
        self.emit(Op::Gep { element: Type::I8, base, indices: vec![bytes] }, Type::PTR).into()
    }

    /// Moves `list` on, and gives the load of the argument that it passed.
    fn next_argument(&mut self, layout: &DataLayout, list: Value, ty: &Type) -> Op {
        let next = self.emit(Op::Load { pointer: list, access: LIST }, Type::PTR).into();
        let address = self.emit(Op::Cast { op: CastOp::PtrToInt, value: next }, Type::I64).into();
        let [zero, mask, size] = [0, layout.align(ty) - 1, layout.alloc_size(ty)].map(|it| self.int(it));
        let negated = self.emit(Op::Binary { op: BinaryOp::Sub, lhs: zero, rhs: address }, Type::I64).into();
        let padding = self.emit(Op::Binary { op: BinaryOp::And, lhs: negated, rhs: mask }, Type::I64).into();
        let pointer = self.advance(next, padding);
        let value = self.advance(pointer, size);
        self.emit(Op::Store { value, pointer: list, access: LIST }, Type::Void);
        Op::Load { pointer, access: Access::plain(layout.align(ty)) }
    }

    /// Stores the extra arguments, and gives the call that passes their address.
    fn pack_arguments(&mut self, layout: &DataLayout, call: &Call) -> Op {
        let count = call.signature.params.len();
        let pointee = |index| call.attributes.param(index).typed("byval");
        let field = |index| pointee(index).unwrap_or(self.function.type_of(call.args[index])).clone();
        let element = Type::tuple((count..call.args.len()).map(field).collect());
        let (align, one, entry) = (layout.align(&element), self.int(1), self.function.entry());
        let alloca = Op::Alloca { element: element.clone(), count: one, align };
        let buffer = self.function.create_inst(InstData::new(alloca, Type::PTR));
        self.function[entry].insts.insert(0, buffer);
        for (member, (index, &value)) in (0..).zip(call.args.iter().enumerate().skip(count)) {
            let offset = layout.member_offset(&element, member).unwrap_or(0);
            let bytes = self.int(offset);
            let pointer = self.advance(buffer.into(), bytes);
            let access = Access::plain(1 << (align | offset).trailing_zeros());
            let op = match pointee(index) {
                Some(ty) => self.copy(pointer, value, layout.alloc_size(ty)),
                None => Op::Store { value, pointer, access },
            };
            self.emit(op, Type::Void);
        }
        let mut call = call.clone();
        call.args.splice(count.., [buffer.into()]);
        call.attributes.params.truncate(count);
        (call.signature, call.tail) = (fixed(&call.signature), None);
        Op::Call(call.into())
    }

    fn copy(&mut self, to: Value, from: Value, size: u64) -> Op {
        let source = self.function.type_of(from).clone();
        let name = format!("llvm.memcpy.p0.{}.i64", veriptx_ir::intrinsics::type_suffix(&source));
        let params = vec![Type::PTR, source, Type::I64, Type::BOOL];
        Op::Call(Box::new(Call {
            callee: Callee::named(name.into()),
            signature: Arc::new(Signature { result: Type::Void, params, variadic: false }),
            args: vec![
                to,
                from,
                self.int(size),
                self.function.constant(Constant::int(Bits::from_bool(false))),
            ],
            metadata_args: Vec::new(),
            attributes: Default::default(),
            convention: veriptx_ir::Convention::C,
            tail: None,
        }))
    }
}
