//! `simplify-floats`: the rewrites of the validator's table of float algebra, where they pay.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::Flow;
use veriptx_ir::{Flags, FloatKind, FloatOp, Function, Inst, Op, Type, Value};
use veriptx_verify::Rule;
use veriptx_verify::rules::replace::{Form, Rewriting, rewritings};

use super::builder::Builder;
use super::{Context, Pass, graph};
use crate::analysis::uses::{Users, reachable_insts};
use crate::rewrite::{Edit, Proposal};

pub struct SimplifyFloats;

fn build(builder: &mut Builder<'_>, form: &Form, flags: Flags) -> Value {
    let mut both = |forms: &[Form; 2]| forms.each_ref().map(|it| build(builder, it, flags));
    let (op, ty) = match *form {
        Form::Same(value) => return value,
        Form::Number(ref constant) => return builder.function.constant(constant.clone()),
        Form::Binary(op, ref forms) => {
            let [lhs, rhs] = both(forms);
            (Op::FloatBinary { op, lhs, rhs }, builder.function.type_of(lhs).clone())
        }
        Form::Compare(predicate, ref forms) => {
            let [lhs, rhs] = both(forms);
            (Op::FloatCompare { predicate, lhs, rhs }, Type::BOOL)
        }
        Form::Call(name, ref form) => {
            let operand = build(builder, form, flags);
            return builder.call(name, vec![operand], builder.function.type_of(operand).clone());
        }
    };
    let inst = builder.insert(op, ty);
    builder.function[inst].flags = flags;
    inst.into()
}

/// The divisions that would be cheaper as products: those whose divisor serves several, or stays the same in a loop.
/// `div.approx` is a reciprocal and a product already.
fn sharers(function: &Function, flow: &Flow) -> FxHashSet<Inst> {
    let (parents, mut groups) = (function.parents(), FxHashMap::<_, Vec<Inst>>::default());
    for inst in reachable_insts(function, &flow.cfg) {
        let data = &function[inst];
        let is_approximate = data.flags.contains(Flags::AFN) && data.ty == Type::Float(FloatKind::Single);
        if let (Op::FloatBinary { op: FloatOp::Div, lhs, rhs }, Some(block)) = (&data.op, parents[inst])
            && !is_approximate
            && lhs.as_inst().is_some()
            && data.flags.contains(Flags::ARCP)
        {
            groups.entry((*rhs, block)).or_default().push(inst);
        }
    }
    let is_fixed = |&(divisor, block): &(Value, _)| {
        let home = divisor.as_inst().and_then(|it| parents[it]);
        flow.cycles.innermost(block).is_some_and(|it| home.is_none_or(|home| !flow.cycles.contains(it, home)))
    };
    groups.into_iter().filter(|it| it.1.len() > 1 || is_fixed(&it.0)).flat_map(|it| it.1).collect()
}

impl Pass for SimplifyFloats {
    fn name(&self) -> &'static str {
        "simplify-floats"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow) = (Proposal::by_rule(Rule::Replace), context.flow(function));
        let users = LazyCell::new(|| Users::new(function, &flow.cfg));
        let is_lone = |it: Value| it.as_inst().is_some_and(|it| users.of(it).len() == 1);
        let options = reachable_insts(function, &flow.cfg).map(|it| (it, rewritings(function, it, &is_lone)));
        let options = Vec::from_iter(options.filter(|it| !it.1.is_empty()));
        if options.is_empty() {
            return proposal;
        }
        let (sharers, mut edits) = (sharers(function, &flow), Vec::new());
        for (inst, all) in options {
            let pays = |it: &&Rewriting| it.rule != "shared-reciprocal" || sharers.contains(&inst);
            if let Some(chosen) = all.iter().find(pays).filter(|it| proposal.may(context, it.rule, inst)) {
                let mut builder = Builder::new(function, inst);
                let with = build(&mut builder, &chosen.form, chosen.flags);
                edits.extend(builder.edits.into_iter().chain([Edit::Replace { inst, with }]));
            }
        }
        if !edits.is_empty() {
            proposal.edit(function, &edits);
            graph::remove_unused_in_turn(context, function, &mut proposal);
        }
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["identity", "narrowed", "reciprocal", "shared-reciprocal", "inverse-root", "reassociated"]
    }

    fn rounds(&self) -> usize {
        4
    }
}
