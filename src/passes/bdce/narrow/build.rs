//! Makes the narrow instructions, and tells the validator which wide ones they stand for.

use rustc_hash::FxHashMap;
use veriptx_ir::semantics::Sign;
use veriptx_ir::{Access, CastOp, Flags, Inst, Op, Type, Value};
use veriptx_verify::Hints;

use super::cost::extended;
use super::twin::Twin;
use super::{Narrowing, Widening};
use crate::analysis::bits::{constant_lanes, integer_constant};
use crate::passes::bdce::ripple::Disturbed;
use crate::passes::builder::{Builder, Places};
use crate::rewrite::Edit;

impl Narrowing {
    pub fn build(
        &self,
        builder: &mut Builder<'_>,
        places: &Places,
        disturbed: &Disturbed,
        hints: &mut Hints,
    ) {
        let mut narrow: FxHashMap<Value, Value> = FxHashMap::default();
        for leaf in self.leaves(builder.function) {
            narrow.insert(leaf, self.cut_down(builder, places, leaf));
        }
        // Phis use later members, so all twins exist before any gets its operands.
        let twins: Vec<Inst> =
            self.members.iter().map(|(&inst, member)| self.outline(builder, inst, member.twin)).collect();
        narrow.extend(
            self.members.keys().zip(&twins).map(|(&inst, &twin)| (Value::Inst(inst), Value::Inst(twin))),
        );

        for ((&inst, member), twin) in self.members.iter().zip(twins) {
            let (skipped, is_comparison) =
                (usize::from(matches!(member.twin, Twin::Select)), matches!(member.twin, Twin::Compare(_)));
            for operand in builder.function[twin].op.operands_mut().into_iter().skip(skipped) {
                *operand =
                    narrow.get(operand).copied().filter(|_| member.twin.takes_twins()).unwrap_or(*operand);
            }
            hints.stands_for(twin, inst);
            if let Twin::Load { load, offset } = member.twin {
                hints.loads_part_of(twin, load, offset);
            }
            if let Some(masks) = disturbed.get(&inst) {
                builder.function[twin].flags = Flags::NONE;
                let width = if is_comparison { 1 } else { self.width };
                hints.agree_on_bits(twin, masks.iter().map(|mask| mask.resize(width)).collect());
            }
            builder.before = places.after(inst.into());
            let (op, ty) = (member.widening.map(Widening::cast), builder.function[inst].ty.clone());
            let with =
                op.map(|op| builder.cast(op, twin.into(), ty)).or(is_comparison.then_some(twin.into()));
            builder.edits.push(with.map_or(Edit::Erase(inst), |with| Edit::Replace { inst, with }));
            if let Twin::Load { load, offset: 1.. } = member.twin {
                builder.edits.push(Edit::Erase(load));
            }
        }
        for &inst in &self.truncations {
            builder.before = inst;
            let (wide, ty) = (*builder.function[inst].op.operands()[0], builder.function[inst].ty.clone());
            let with = builder.cast(CastOp::Trunc, narrow[&wide], ty);
            builder.edits.push(Edit::Replace { inst, with });
        }
    }

    fn narrow_type(&self, wide: &Type) -> Type {
        wide.with_scalar(Type::Int(self.width))
    }

    /// The low bits of a leaf, computed once, where it is defined.
    fn cut_down(&self, builder: &mut Builder<'_>, places: &Places, leaf: Value) -> Value {
        let ty = self.narrow_type(builder.function.type_of(leaf));
        let lanes = builder.function.as_constant(leaf).map(constant_lanes);
        if let Some(lanes) =
            lanes.and_then(|lanes| lanes.into_iter().map(|lane| Some(lane?.resize(self.width))).collect())
        {
            return builder.function.constant(integer_constant(&ty, lanes));
        }
        builder.before = places.after(leaf);
        let (extension, source) = extended(builder.function, leaf).unwrap_or((CastOp::Trunc, leaf));
        let is_wider = builder.function.type_of(source).int_width() > Some(self.width);
        builder.cast(if is_wider { CastOp::Trunc } else { extension }, source, ty)
    }

    /// The twin of `inst`, with the wide operands still.
    fn outline(&self, builder: &mut Builder<'_>, inst: Inst, twin: Twin) -> Inst {
        builder.before = if let Twin::Load { load, .. } = twin { load } else { inst };
        let (mut op, mut ty) =
            (builder.function[builder.before].op.clone(), self.narrow_type(&builder.function[inst].ty));
        match (&mut op, twin) {
            (Op::Binary { op, .. }, Twin::Binary(narrow, _)) => *op = narrow,
            (Op::IntCompare { predicate, .. }, Twin::Compare(narrow)) => {
                (*predicate, ty) = (narrow, ty.with_scalar(Type::BOOL))
            }
            (Op::Load { pointer, access }, Twin::Load { offset, .. }) => {
                *pointer = builder.offset(*pointer, offset as i64);
                *access = Access::plain(1 << (access.align | offset).trailing_zeros());
            }
            (Op::Call(call), Twin::Intrinsic(narrow)) => {
                let args = call.args.iter().map(|&arg| (arg, ty.clone()));
                op = narrow.call(ty.clone(), args).unwrap_or(op);
            }
            _ => {}
        }
        let (new, name) = (builder.insert(op, ty), builder.function[inst].name.clone());
        builder.function[new].name = name;
        if let Twin::Binary(_, flags) = twin {
            builder.function[new].flags = flags;
        }
        new
    }
}

impl Widening {
    fn cast(self) -> CastOp {
        if self == Self::Exact(Sign::Signed) { CastOp::SExt } else { CastOp::ZExt }
    }
}
