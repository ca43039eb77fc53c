//! Gives a function of PTX the signature of its source. It then takes the source's arguments, and passes them on as a
//! caller would: a scalar in a register that may be wider, and all else as bytes.

use veriptx_ir::{
    Access, Attribute, Attributes, Bits, CastOp, Constant, DataLayout, Function, Inst, InstData, Op, Type,
    Value,
};

/// No access of PTX needs more.
const ALIGN: u64 = 256;
/// No GPU takes a larger parameter.
const MAX_BYTES: u64 = 64 << 10;

struct Adapter<'a> {
    layout: &'a DataLayout,
    function: Function,
    insts: Vec<Inst>,
}

/// `None` if something is not passed as the source's callers pass it.
pub(super) fn adapted(layout: &DataLayout, old: &Function, new: &Function) -> Option<Function> {
    (!old.signature.variadic && old.signature.params.len() == new.signature.params.len()).then_some(())?;
    let mut it = Adapter { layout, function: new.clone(), insts: Vec::new() };
    let (params, attributes): (Vec<_>, Vec<_>) =
        (0..old.signature.params.len()).map(|index| it.argument(old, new, index)).collect::<Option<_>>()?;
    for inst in new.insts() {
        it.function.map_operands(inst, |value| match value {
            Value::Param(index) => params[index as usize],
            _ => value,
        });
    }
    let result = [&new.signature.result, &old.signature.result];
    for &block in &new.layout {
        // The entry comes first, and so follows what the arguments took.
        it.insts.extend(&new[block].insts);
        let last = it.insts.pop()?;
        match it.function[last].op {
            Op::Return { value: Some(value) } => {
                it.function[last].op = Op::Return { value: Some(it.convert(value, result, false)?) }
            }
            Op::Return { value: None } => (*result[1] == Type::Void).then_some(())?,
            _ => {}
        }
        it.insts.push(last);
        it.function[block].insts = std::mem::take(&mut it.insts);
    }
    (it.function.signature, it.function.attributes.params) = (old.signature.clone(), attributes);
    Some(it.function)
}

impl Adapter<'_> {
    fn emit(&mut self, op: Op, ty: Type) -> Value {
        let inst = self.function.create_inst(InstData::new(op, ty));
        self.insts.push(inst);
        inst.into()
    }

    /// What the PTX gets for a parameter, and the attributes that the parameter needs.
    fn argument(&mut self, old: &Function, new: &Function, index: usize) -> Option<(Value, Attributes)> {
        let (value, types) = (Value::Param(index as u32), [old, new].map(|it| &it.signature.params[index]));
        let [given, taken] = [old, new].map(|it| it.attributes.param(index));
        match (given.typed("byval"), taken.typed("byval")) {
            (None, None) => Some((self.convert(value, types, given.has("signext"))?, Attributes::default())),
            (None, Some(bytes)) => Some((self.spill(value, [types[0], bytes])?, Attributes::default())),
            (Some(ty), Some(bytes)) if *types[0] == Type::PTR && self.holds([ty, bytes]) => {
                let is_in_place = given.text("nvvm.grid_constant").is_some();
                let kept = given.filtered(|it| ["byval", "nvvm.grid_constant"].contains(&it.name()));
                // A copy is as aligned as the PTX could wish.
                Some((
                    value,
                    if is_in_place { kept } else { kept.with(Attribute::Int("align".into(), ALIGN)) },
                ))
            }
            _ => None,
        }
    }

    /// Whether the two take the same room, but for padding at the end.
    fn holds(&self, [a, b]: [&Type; 2]) -> bool {
        // How a vector of bits is passed is not how it is stored.
        let is_whole =
            |leaf: &Type| leaf.vector_len().is_none() || self.layout.scalar_width(leaf).is_multiple_of(8);
        let is_small = |it: &Type| it.is_sized() && self.layout.alloc_size(it) <= MAX_BYTES;
        [a, b].iter().all(|it| is_small(it) && self.layout.leaves(it).iter().all(|leaf| is_whole(&leaf.1)))
            && self.layout.store_size(a) <= self.layout.alloc_size(b)
            && self.layout.store_size(b) <= self.layout.alloc_size(a)
    }

    /// Puts `value`, of the first type, on the stack, with room for the second.
    fn spill(&mut self, value: Value, types: [&Type; 2]) -> Option<Value> {
        self.holds(types).then_some(())?;
        let element =
            Type::array(self.layout.alloc_size(types[0]).max(self.layout.alloc_size(types[1])), Type::I8);
        let count = self.function.constant(Constant::int(Bits::new(32, 1)));
        let pointer = self.emit(Op::Alloca { element, count, align: ALIGN }, Type::PTR);
        self.emit(Op::Store { value, pointer, access: Access::plain(1) }, Type::Void);
        Some(pointer)
    }

    /// Makes a value of the second type from the bits of one of the first.
    fn convert(
        &mut self,
        mut value: Value,
        types @ [from, to]: [&Type; 2],
        is_signed: bool,
    ) -> Option<Value> {
        if !types.iter().all(|it| matches!(it, Type::Int(_) | Type::Float(_) | Type::Ptr(_))) {
            let pointer = self.spill(value, types)?;
            return Some(self.emit(Op::Load { pointer, access: Access::plain(1) }, to.clone()));
        }
        let ([old, new], mut ty) = (types.map(|it| self.layout.scalar_width(it)), from.clone());
        let resize = match new < old {
            true => CastOp::Trunc,
            false if is_signed => CastOp::SExt,
            false => CastOp::ZExt,
        };
        let [into, out] = [(from, CastOp::PtrToInt), (to, CastOp::IntToPtr)]
            .map(|(ty, op)| if ty.holds_pointer() { op } else { CastOp::Bitcast });
        for (op, next) in [(into, Type::Int(old)), (resize, Type::Int(new)), (out, to.clone())] {
            if std::mem::replace(&mut ty, next.clone()) != next {
                value = self.emit(Op::Cast { op, value }, next);
            }
        }
        Some(value)
    }
}
