//! The well-formedness check. Whatever passes it can be analysed, proved and emitted without further care.
//!
//! It checks:
//! - **structure**: every id belongs to the function, each block and instruction stands once, phis come
//!   first and a terminator last, nothing branches to the entry, phis match the edges, and definitions
//!   dominate their reachable uses;
//! - **operations**: operand and result types, flags, alignments, orderings, indices, masks and cases;
//! - **constants**: their types, and that the globals they name exist in that address space;
//! - **calls**: callees exist (the intrinsics that passes bring in always do), arguments match the call's signature, and an intrinsic's signature matches its
//!   declaration and its row of the table;
//! - **annotations**: attributes fit the type they stand on, referenced metadata exists, and the metadata that
//!   has a meaning (`!range`, `!align` and the like) has the right shape;
//! - **symbols**: one meaning for each name, linkages that fit, initializers of the right type, no cycle of aliases.
//!
//! It does not check debug information, the constraints of inline assembly, intrinsics that have no row,
//! attributes that contradict each other, or verbatim functions.

/// Returns a message unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => {}
            false => return Err(format!($($message)+)),
        }
    };
}

mod annotations;
mod calls;
mod constants;
mod operations;
mod structure;
mod symbols;

use cranelift_entity::SecondaryMap;

pub use self::constants::check_constant_shape;
pub use self::operations::check_alignment;
use crate::print::quote;
use crate::{Const, DebugOperand, Function, Inst, InstData, Module, Op, Symbol, Type, Value};

/// Metadata by which, within a proof, the phi that stands for an inlined call keeps the call's `noundef`. No module has it.
pub const NOUNDEF_RESULT: &str = "veriptx noundef";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in @{symbol}: {message}")]
pub struct Malformed {
    /// The function or global at fault, or metadata such as `!7`.
    pub symbol: Symbol,
    pub inst: Option<Inst>,
    pub message: String,
}

/// The error is the message.
type Checked = Result<(), String>;

pub fn check_module(module: &Module) -> Result<(), Malformed> {
    let at = |symbol: &Symbol, checked: Checked| {
        checked.map_err(|message| Malformed { symbol: symbol.clone(), inst: None, message })
    };
    for (name, global) in &module.globals {
        at(name, symbols::check_global(module, name, global))?;
    }
    let mut grounded = Default::default();
    for (name, alias) in &module.aliases {
        at(name, symbols::check_alias(module, name, alias, &mut grounded))?;
    }
    for (name, function) in &module.functions {
        at(name, symbols::check_name(module, name, &function.name))?;
        check_function(module, function)?;
        if let Some(inst) = function.insts().find(|&it| function[it].metadata.get(NOUNDEF_RESULT).is_some()) {
            let message = format!("the metadata `{NOUNDEF_RESULT}` is reserved");
            return Err(Malformed { symbol: name.clone(), inst: Some(inst), message });
        }
    }
    for (name, nodes) in &module.named_metadata {
        let checked = nodes.iter().try_for_each(|node| annotations::check_metadata(module, node));
        checked.or_else(|message| at(&format!("!{name}").into(), Err(message)))?;
    }
    for (id, node) in &module.metadata {
        let checked = node.operands().try_for_each(|operand| annotations::check_metadata(module, operand));
        checked.or_else(|message| at(&format!("!{}", id.0).into(), Err(message)))?;
    }
    Ok(())
}

/// Checks `function` as if it stood in `module`.
pub fn check_function(module: &Module, function: &Function) -> Result<(), Malformed> {
    check(module, function, None)
}

/// The same, for an edited copy of a `source` that is well formed. What is as it was is not looked at again.
pub fn check_edited(module: &Module, source: &Function, function: &Function) -> Result<(), Malformed> {
    let is_alike = source.signature == function.signature && source.shares_constants_with(function);
    check(module, function, Some(source).filter(|_| is_alike))
}

fn check(module: &Module, function: &Function, source: Option<&Function>) -> Result<(), Malformed> {
    let malformed = |inst, message| Malformed { symbol: function.name.clone(), inst, message };
    if function.verbatim.is_some() && !function.has_body() {
        return Ok(());
    }
    symbols::check_header(module, function).map_err(|message| malformed(None, message))?;
    if !function.has_body() {
        return Ok(());
    }
    let places = structure::check_layout(function).map_err(|(inst, message)| malformed(inst, message))?;
    let mut body = Body { module, function, places: &places, checked_constants: SecondaryMap::new() };
    let before = source.map(|it| (it, it.parents()));
    let is_like = |a: &InstData, b: &InstData| a.ty == b.ty && a.op.opcode() == b.op.opcode();
    let is_as_it_was = |inst: Inst| {
        let Some((source, parents)) = &before else { return false };
        let is_kept = |&operand: &Value| match operand {
            Value::Inst(it) => {
                places.holds(it) && (function.shares(source, it) || is_like(&function[it], &source[it]))
            }
            _ => function.owns(operand),
        };
        let data = &function[inst];
        parents[inst].is_some()
            && (function.shares(source, inst) || source[inst] == *data)
            && data.records.is_empty()
            && data.op.operands().into_iter().all(is_kept)
    };
    for inst in function.insts().filter(|&inst| !is_as_it_was(inst)) {
        body.check_inst(&function[inst]).map_err(|message| malformed(Some(inst), message))?;
    }
    structure::check_flow(function, &places).map_err(|(inst, message)| malformed(inst, message))
}

struct Body<'a> {
    module: &'a Module,
    function: &'a Function,
    places: &'a structure::Places,
    checked_constants: SecondaryMap<Const, bool>,
}

impl Body<'_> {
    fn check_inst(&mut self, data: &InstData) -> Checked {
        let (module, function) = (self.module, self.function);
        data.op.operands().into_iter().try_for_each(|&operand| self.check_value(operand))?;
        operations::check(&module.layout, function, &data.op, &data.ty, data.flags)?;
        match &data.op {
            Op::Call(call) => calls::check(module, function, call, &data.ty)?,
            Op::Return { value } => {
                let (given, wanted) =
                    (value.map_or(&Type::Void, |v| function.type_of(v)), &function.signature.result);
                ensure!(
                    given == wanted,
                    "this returns {}, but the function returns {}",
                    quote(given),
                    quote(wanted)
                );
            }
            _ => {}
        }
        annotations::check_attachments(module, &data.metadata)?;
        annotations::check_promises(module, data)?;

        ensure!(
            data.records.is_empty() || !matches!(data.op, Op::Phi { .. }),
            "a debug record stands before a phi"
        );
        data.records.iter().flat_map(|record| &record.operands).try_for_each(|operand| match operand {
            DebugOperand::Value(value) => self.check_value(*value),
            DebugOperand::List(values) => values.iter().try_for_each(|&value| self.check_value(value)),
            DebugOperand::Metadata(metadata) => annotations::check_metadata(module, metadata),
        })
    }

    fn check_value(&mut self, value: Value) -> Checked {
        ensure!(self.function.owns(value), "an operand belongs to another function");
        match value {
            Value::Param(_) => {}
            Value::Inst(inst) => ensure!(self.places.holds(inst), "an operand stands in no block"),
            Value::Const(constant) => {
                if !std::mem::replace(&mut self.checked_constants[constant], true) {
                    constants::check_constant(self.module, &self.function[constant])?;
                }
            }
        }
        let ty = self.function.type_of(value);
        ensure!(ty.is_value(), "an operand has type {}", quote(ty));
        Ok(())
    }
}

fn same_type(what: &str, given: &Type, wanted: &Type) -> Checked {
    ensure!(given == wanted, "{what} has type {}, not {}", quote(given), quote(wanted));
    Ok(())
}
