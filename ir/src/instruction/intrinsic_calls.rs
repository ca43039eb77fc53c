//! Makes and reads the calls of some intrinsics.

use std::sync::Arc;

use crate::intrinsics::{IntegerOp, Intrinsic, generated::as_list, template, words};
use crate::{Access, Call, Callee, Convention, DataLayout, Function, Op, Signature, Type, Value};

impl IntegerOp {
    /// A call of this operation, if it exists at these types. The module need not declare it.
    pub fn call(self, result: Type, args: impl IntoIterator<Item = (Value, Type)>) -> Option<Op> {
        let (args, params) = args.into_iter().unzip();
        let signature = Arc::new(Signature { result, params, variadic: false });
        let callee = Callee::named(self.name_at(&signature)?);
        let (metadata_args, attributes) = Default::default();
        let convention = Convention::C;
        Some(Op::Call(Box::new(Call {
            callee,
            signature,
            args,
            metadata_args,
            attributes,
            convention,
            tail: None,
        })))
    }
}

/// A plain template. Its fields are the registers of the result, and then those of `inputs`.
pub struct Instance {
    pub template: String,
    pub inputs: Vec<Value>,
}

impl Intrinsic {
    /// The PTX of a well-formed call of a generated row. `None` if a constant chooses nothing.
    pub fn instantiate(&self, layout: &DataLayout, caller: &Function, call: &Call) -> Option<Instance> {
        let (mut count, mut inputs) = (0, Vec::new());
        let mut registers = |ty: &Type| {
            let first = count;
            count += as_list(ty).map_or(1, |list| list.1);
            (first..count).map(|number| format!("${number}")).collect::<Vec<_>>().join(", ")
        };
        // Each field's spelling, and what it chooses.
        let mut fields: Vec<_> =
            layout.leaves(&call.signature.result).iter().map(|it| (registers(&it.1), None)).collect();
        for (word, &arg) in words(self.signature).skip(1).zip(&call.args) {
            let ty = caller.type_of(arg);
            fields.push(if word.starts_with("imm ") {
                let value = caller.as_int(arg)?.to_u64()?;
                (value.to_string(), Some(value))
            } else {
                inputs.push(arg);
                (registers(ty), ty.address_space().map(|space| (layout.pointer_width(space) == 64).into()))
            });
        }
        let (mut chosen, mut rest) = (String::new(), self.ptx?);
        while let Some((before, after)) = rest.split_once('<') {
            let (choice, after) = after.split_once('>')?;
            let (field, choices) = choice.split_once('?')?;
            let index = fields.get(field.parse::<usize>().ok()?)?.1?;
            chosen.extend([before, choices.split('|').nth(index.try_into().ok()?).filter(|&it| it != "!")?]);
            rest = after;
        }
        let template =
            template::fill(&(chosen + rest), 0, |number, _| Some(fields.get(number)?.0.clone())).ok()?;
        Some(Instance { template, inputs })
    }
}

impl Call {
    /// The pointer and the manner of its load, if it is an `ldu`: one of memory that nothing writes, from an address that
    /// the whole warp shares.
    pub fn as_uniform_load(&self, layout: &DataLayout, caller: &Function) -> Option<(Value, Access)> {
        self.callee.intrinsic().filter(|row| row.name.starts_with("nvvm.ldu."))?;
        let &[pointer, align] = &self.args[..] else { return None };
        let stated =
            caller.as_int(align).and_then(|bits| bits.to_u64()).filter(|align| align.is_power_of_two());
        // The instruction needs no more than the type's alignment, so no more is taken on trust.
        let natural = layout.align(&self.signature.result);
        Some((pointer, Access::plain(stated.map_or(natural, |stated| stated.min(natural)))))
    }
}
