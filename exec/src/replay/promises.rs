//! The attributes and metadata that make a value poison, or behaviour undefined, when they are false.

use veriptx_ir::analysis::ModuleEffects;
use veriptx_ir::{Attribute, Attributes, Bits, Call, Function, Op, Type};

use super::freedom::{INFINITE, NAN, SUBNORMAL, ZERO, is_class, is_open};
use super::machine::{Machine, abandon};
use super::{Cell, Object, Place, Use};
use crate::finding::{Checked, Problem};
use crate::interpreter::Access;
use crate::program::Manner;

fn is_in_range(bits: u64, low: &Bits, high: &Bits) -> bool {
    Bits::new(low.width(), bits).sub(low).ult(&high.sub(low))
}

/// The mask of `nofpclass(text)`.
fn classes(text: &str) -> u64 {
    let singles = ["snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf"];
    let class = |word: &str| match word {
        "nan" => NAN,
        "inf" => INFINITE,
        "zero" => ZERO,
        "sub" => SUBNORMAL,
        "norm" => 0x108,
        _ => singles
            .iter()
            .position(|&it| it == word)
            .map(|bit| 1 << bit)
            .or(word.parse().ok())
            .unwrap_or(0x3ff),
    };
    text.split_whitespace().map(class).fold(0, |all, class| all | class)
}

/// `None` if the attribute cannot make poison.
fn holds(attribute: &Attribute, ty: &Type, cell: Cell) -> Option<bool> {
    Some(match attribute {
        Attribute::Range(low, high) => is_in_range(cell.bits, low, high),
        Attribute::Flag(name) if **name == *"nonnull" => cell.bits != 0,
        Attribute::Int(name, align) if **name == *"align" => cell.bits.is_multiple_of(*align),
        Attribute::Other(name, text) if **name == *"nofpclass" => !is_class(ty, cell, classes(text)),
        _ => return None,
    })
}

impl<'a> Machine<'a> {
    /// Applies attributes to the `cells` of a value, and says whether they are left as they were.
    pub fn keep_promises(&mut self, ty: &Type, sets: &[&Attributes], cells: &mut [Cell]) -> Checked<bool> {
        let mut is_kept = true;
        for attribute in sets.iter().flat_map(|set| set.iter()) {
            for cell in cells.iter_mut().filter(|cell| !cell.is_poison()) {
                let Some(holds) = holds(attribute, ty, *cell) else { break };
                // On a `byval` parameter, `align` may speak of the copy alone, and llc raises it.
                let is_unsure = !holds && sets.iter().any(|it| it.typed("byval").is_some());
                if is_unsure || ty.is_aggregate() || self.replayer.module.layout.scalar_width(ty) > 64 {
                    return abandon();
                }
                if !holds || is_open(*cell) {
                    (*cell, is_kept) = (Cell::POISON, false);
                }
            }
        }
        for set in sets {
            let layout = &self.replayer.module.layout;
            let pointee = set.pointee().filter(|ty| ty.is_sized()).map(|ty| layout.alloc_size(ty));
            let (always, unless_null) =
                (set.int("dereferenceable").max(pointee), set.int("dereferenceable_or_null"));
            if set.has("noundef") || always.or(unless_null).is_some() {
                if cells.iter().any(|cell| cell.is_poison()) {
                    return Err(Problem::Poison.fault("a value that is promised to be defined is poison"));
                }
                if cells.iter().any(|&cell| is_open(cell)) {
                    return abandon();
                }
            }
            if let (&Type::Ptr(space), &[pointer]) = (ty, &*cells)
                && let Some(len @ 1..) = always.max(unless_null.filter(|_| pointer.bits != 0))
            {
                let (manner, site) = (Manner::plain(space, 1), self.thread.site());
                self.memory.touch(Access { address: pointer.bits, len, manner, site }, Use::Promise)?;
            }
        }
        Ok(is_kept)
    }

    /// For poison that cannot be passed on. Any value will do for the target's.
    pub fn excuse(&self, is_kept: bool) -> Checked {
        if is_kept || !self.memory.keeps_choices { Ok(()) } else { abandon() }
    }

    pub fn keep_parameter_promises(&mut self, function: &Function) -> Checked {
        for (index, param) in function.params().enumerate() {
            let mut cells = self.get(param);
            self.keep_promises(function.type_of(param), &[function.attributes.param(index)], &mut cells)?;
            self.set(param, &cells);
        }
        Ok(())
    }

    /// An argument, as the callee gets it, and whether that is as it was passed.
    pub fn argument(&mut self, call: &Call, index: usize) -> Checked<(Vec<Cell>, bool)> {
        let sets: Vec<_> = ModuleEffects::param_attributes(self.replayer.module, call, index).collect();
        let mut cells = self.get(call.args[index]);
        let is_kept = self.keep_promises(self.function().type_of(call.args[index]), &sets, &mut cells)?;
        Ok((cells, is_kept))
    }

    pub fn keep_argument_promises(&mut self, call: &Call) -> Checked {
        let module = self.replayer.module;
        let slots: Vec<_> = call.args.iter().map(|&arg| self.address(arg).map(Object::slot_of)).collect();
        for (index, slot) in slots.iter().enumerate() {
            let (_, is_kept) = self.argument(call, index)?;
            // With no provenance, a `noalias` argument is known to be right only if nothing else can name its object.
            let may_alias = call.callee.intrinsic().is_none()
                && ModuleEffects::param_attributes(module, call, index).any(|it| it.has("noalias"))
                && slot.is_some_and(|slot| {
                    slots.iter().filter(|&&other| other == Some(slot)).count() > 1
                        || self.script.objects.get(&slot).is_some_and(|object| object.is_variable)
                });
            self.excuse(is_kept && !may_alias)?;
        }
        Ok(())
    }

    pub fn keep_result_promises(&mut self, place: Place<'a>) -> Checked {
        let (module, data) = (self.replayer.module, place.data());
        let at_call = match &data.op {
            Op::Call(call) => &call.attributes.result,
            Op::Load { .. } if !data.metadata.0.is_empty() => Attributes::NONE,
            _ => return Ok(()),
        };
        let mut cells = self.get(place.inst.into());
        if let Some(bounds) = module.attached_ints(&data.metadata, "range") {
            let allows = |bits| bounds.chunks_exact(2).any(|range| is_in_range(bits, range[0], range[1]));
            if module.layout.scalar_width(&data.ty) > 64 {
                return abandon();
            }
            cells
                .iter_mut()
                .filter(|cell| is_open(**cell) || !allows(cell.bits))
                .for_each(|cell| *cell = Cell::POISON);
        }
        let as_attribute = |(kind, _): &(veriptx_ir::Symbol, _)| {
            let number = || module.attached_ints(&data.metadata, kind)?.first()?.to_u64();
            match kind.as_str() {
                "nonnull" | "noundef" => Some(Attribute::Flag(kind.clone())),
                "align" | "dereferenceable" | "dereferenceable_or_null" => {
                    Some(Attribute::Int(kind.clone(), number()?))
                }
                "nofpclass" => Some(Attribute::Other(kind.clone(), number()?.to_string().into())),
                _ => None,
            }
        };
        let attached: Attributes = data.metadata.0.iter().filter_map(as_attribute).collect();
        self.keep_promises(&data.ty, &[at_call, &attached], &mut cells)?;
        self.set(place.inst.into(), &cells);
        Ok(())
    }
}
