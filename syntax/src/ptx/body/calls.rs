//! Parameters, calls and returns.
//!
//! A scalar is passed as a value. An array is passed as a `byval` pointer, and returned as an array of bytes.

use std::rc::Rc;
use std::sync::Arc;

use veriptx_ir::print::quote;
use veriptx_ir::{
    Access, AddrSpace, Attribute, Attributes, Callee, CastOp, ConstantKind, Function, Op, Signature, Type,
    Value,
};

use super::operands::undeclared;
use super::{Binding, Body, Object};
use crate::ptx::instructions::Instruction;
use crate::ptx::syntax::{Operand, Prototype, Variable};
use crate::ptx::types::{Class, Scalar};
use crate::ptx::{Fault, Result, marks, variables};

/// In bytes. A result is a value, with a lane for each.
const LARGEST_RESULT: u64 = 1 << 16;

/// What a caller and its callee agree on.
#[derive(PartialEq)]
pub struct Interface {
    pub signature: Arc<Signature>,
    pub params: Vec<Attributes>,
    pub result: Attributes,
}

impl Interface {
    pub fn new(prototype: &Prototype) -> Result<Self> {
        let result = match &prototype.result {
            Some(result) => {
                ensure!(result.size <= LARGEST_RESULT, "the result is too large");
                contents(result)?
            }
            None => Type::Void,
        };
        let param = |param: &Variable| {
            Ok(match contents(param)? {
                array @ Type::Array(_) => {
                    let byval = [
                        Attribute::Typed("byval".into(), array),
                        Attribute::Int("align".into(), param.align),
                    ];
                    (Type::PTR, byval.into_iter().chain(marks_of(param)).collect())
                }
                scalar => (scalar, marks_of(param).collect()),
            })
        };
        let (types, params) = prototype.params.iter().map(param).collect::<Result<_>>()?;
        let signature = Arc::new(Signature { result, params: types, variadic: false });
        Ok(Self { signature, params, result: prototype.result.iter().flat_map(marks_of).collect() })
    }

    pub fn of(function: &Function) -> Self {
        let (params, result) = (function.attributes.params.clone(), function.attributes.result.clone());
        Self { signature: function.signature.clone(), params, result }
    }
}

fn marks_of(param: &Variable) -> impl Iterator<Item = Attribute> + use<> {
    let text = |key: &str, value: String| Attribute::Text(key.into(), value.into());
    let is_array = param.is_array || param.vector_len.is_some();
    // An `.align` moves a scalar from where the host or a caller puts it.
    let is_unusual =
        param.space.is_none() || param.opaque.is_some() || (!is_array && param.align != param.size);
    let passing = if is_unusual { Some(0) } else { is_array.then_some(param.align) };
    let pointee = param.pointee.map(|(space, align)| text(marks::POINTEE, format!("{},{align}", space.0)));
    passing.map(|it| text(marks::PASSING, it.to_string())).into_iter().chain(pointee)
}

fn contents(param: &Variable) -> Result<Type> {
    let name = || quote(param.name);
    let is_scalar = !param.is_array && param.vector_len.is_none();
    let is_allowed = param.space == Some(AddrSpace::PARAM) || (param.space.is_none() && is_scalar);
    ensure!(is_allowed && param.count.is_none(), "{} is neither a `.param` nor a scalar register", name());
    ensure!(param.size != 0, "{} has no size", name());
    Ok(match is_scalar {
        true if param.ty.lanes == 1 => param.ty.to_type(),
        true => Type::Int(param.ty.width),
        false => variables::bytes(param.size),
    })
}

impl Body<'_> {
    /// Opens the entry block, and gives the parameters and the result their names.
    pub fn receive(&mut self, prototype: &Prototype) -> Result<(), Fault> {
        self.code.block();
        for (param, index) in prototype.params.iter().zip(0..) {
            self.receive_param(param, Value::Param(index)).map_err(|message| param.place.fault(message))?;
        }
        if let Some(result) = &prototype.result {
            self.result = Some(self.declare(result).map_err(|message| result.place.fault(message))?);
        }
        Ok(())
    }

    fn receive_param(&mut self, param: &Variable, value: Value) -> Result<()> {
        let binding = if self.code.type_of(value) == Type::PTR {
            let (size, stride) = (param.size, param.ty.bytes());
            Binding::Memory(Object { pointer: value, space: AddrSpace::PARAM, size, stride })
        } else {
            let register = self.registers.declare(param.ty.width, None);
            self.set(register, self.code.bitcast(value, Type::Int(param.ty.width)));
            match param.space {
                Some(_) => Binding::Param { register, input: Some(value) },
                None => {
                    self.floats.registers.extend(param.ty.is_float().then_some(register));
                    Binding::Register(register)
                }
            }
        };
        if param.name == "_" { Ok(()) } else { self.bind(param.name, binding) }
    }

    pub fn ret(&mut self, i: &mut Instruction) -> Result<()> {
        i.has("uni");
        let [] = i.operands()?;
        self.code.block();
        self.leave()
    }

    /// Returns from the open block, if there is one.
    pub fn leave(&mut self) -> Result<()> {
        if self.code.is_open() {
            let ty = self.code.function().signature.result.clone();
            let value = match self.result.clone() {
                Some(Binding::Memory(Object { pointer, .. })) => {
                    Some(self.code.emit(Op::Load { pointer, access: Access::plain(1) }, ty))
                }
                Some(Binding::Register(register) | Binding::Param { register, .. }) => {
                    let bits = self.get(register);
                    Some(self.code.bitcast(bits, ty))
                }
                _ if ty == Type::Void => None,
                _ => return Err("there is no result to return".into()),
            };
            self.code.terminate(Op::Return { value });
        }
        Ok(())
    }

    /// A function, or the one that an alias stands for.
    pub(super) fn function_named(&self, name: &str) -> Option<&Function> {
        match self.module.aliases.get(name).map(|alias| &alias.target.kind) {
            Some(ConstantKind::Address(target)) => self.module.functions.get(target),
            _ => self.module.functions.get(name),
        }
    }

    pub fn call(&mut self, i: &mut Instruction) -> Result<()> {
        let is_uniform = i.has("uni");
        let (results, rest) = leading_list(i.operands);
        let Some((target @ Operand::Name(name), rest)) = rest.split_first() else {
            return Err("expected a function to call".into());
        };
        let (args, rest) = leading_list(rest);
        let (callee, interface) = match rest {
            [] => {
                let function = self.function_named(name).ok_or_else(|| undeclared(name))?;
                ensure!(!function.is_kernel(), "a kernel cannot be called");
                (Callee::named(function.name.clone()), Rc::new(Interface::of(function)))
            }
            [prototype] => {
                let Some(Binding::Prototype(interface)) = self.binding_of(prototype) else {
                    return Err("expected a `.callprototype` or `.calltargets`".into());
                };
                if is_uniform {
                    self.doubt("`.uni` on an indirect call");
                }
                let address = self.read(target, Scalar::bits(64))?;
                (Callee::Indirect(self.code.cast(CastOp::IntToPtr, address, Type::PTR)), interface)
            }
            _ => return Err("this call has too many operands".into()),
        };

        let Signature { result, params, variadic } = &*interface.signature;
        ensure!(
            args.len() == params.len() && !variadic,
            "expected {} arguments, not {}",
            params.len(),
            args.len()
        );
        ensure!(results.len() == usize::from(*result != Type::Void), "the results differ from the callee's");
        args.iter().chain(results).for_each(|operand| self.note_passed(operand));
        let mut values = Vec::new();
        for (index, (arg, ty)) in args.iter().zip(params).enumerate() {
            values.push(match interface.params.get(index).and_then(|attributes| attributes.typed("byval")) {
                Some(array) => self.array(arg, array)?,
                None => self.scalar_argument(arg, ty)?,
            });
        }
        let mut call = self.code.call_of(callee, result.clone(), &values);
        call.attributes.params.clone_from(&interface.params);
        call.attributes.result.clone_from(&interface.result);
        let value = self.code.emit(Op::Call(call.into()), result.clone());
        if self.is_to_be_proved() {
            self.set(self.carry, self.code.unspecified(1));
        }
        results.first().map_or(Ok(()), |operand| self.take_result(operand, value, result))
    }

    /// The pointer to a `.param` array that is as large as `ty`.
    fn array(&mut self, operand: &Operand, ty: &Type) -> Result<Value> {
        let wanted = self.module.layout.alloc_size(ty);
        match self.binding_of(operand) {
            Some(Binding::Memory(Object { pointer, space: AddrSpace::PARAM, size, .. }))
                if size == wanted =>
            {
                Ok(pointer)
            }
            _ => Err(format!("expected a `.param` array of {wanted} bytes")),
        }
    }

    fn scalar_argument(&mut self, operand: &Operand, ty: &Type) -> Result<Value> {
        let scalar = scalar_of(ty)?;
        let bits = match self.binding_of(operand) {
            Some(Binding::Param { register, .. }) => {
                ensure!(
                    self.registers.width(register) == scalar.width,
                    "an argument differs in size from its parameter"
                );
                self.get(register)
            }
            _ => self.read(operand, scalar)?,
        };
        Ok(self.code.bitcast(bits, ty.clone()))
    }

    fn take_result(&mut self, operand: &Operand, value: Value, ty: &Type) -> Result<()> {
        if ty.is_aggregate() {
            let pointer = self.array(operand, ty)?;
            self.code.emit(Op::Store { value, pointer, access: Access::plain(1) }, Type::Void);
            return Ok(());
        }
        let width = scalar_of(ty)?.width;
        let bits = self.code.bitcast(value, Type::Int(width));
        let Some(Binding::Param { register, .. }) = self.binding_of(operand) else {
            self.floats.is_writing = matches!(ty, Type::Float(_));
            return self.write(operand, bits);
        };
        ensure!(self.registers.width(register) == width, "the result differs in size from the callee's");
        self.set(register, bits);
        Ok(())
    }
}

/// The list in parentheses that `operands` may start with, and the rest.
fn leading_list<'o>(operands: &'o [Operand<'o>]) -> (&'o [Operand<'o>], &'o [Operand<'o>]) {
    match operands {
        [Operand::List(list), rest @ ..] => (list, rest),
        _ => (&[], operands),
    }
}

fn scalar_of(ty: &Type) -> Result<Scalar> {
    match *ty {
        Type::Int(width) => Ok(Scalar::bits(width)),
        Type::Float(kind) => Ok(Scalar::new(Class::Float(kind), kind.width())),
        _ => Err(format!("{} cannot be passed in a register", quote(ty))),
    }
}
