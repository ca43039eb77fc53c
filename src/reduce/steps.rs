//! The ways to make a module smaller. A result need not be well formed.

use veriptx_ir::analysis::Cfg;
use veriptx_ir::{Bits, Block, Constant, Function, Inst, Module, Op, Type, Value};

use super::Cuts;
use crate::rewrite::{self, Edit, Rewrite};

pub(super) type Shrink = fn(&mut Module, &mut Cuts);

pub(super) const ALL: &[Shrink] = &[
    drop_all_metadata,
    drop_symbols,
    |module, cuts| take_one_way(module, cuts, |ways| ways.last()),
    |module, cuts| take_one_way(module, cuts, |ways| ways.first()),
    |module, cuts| replace(module, cuts, zero),
    |module, cuts| replace(module, cuts, |function, inst| alike(function, inst, operands(function, inst))),
    |module, cuts| replace(module, cuts, |function, inst| alike(function, inst, function.params().collect())),
    |module, cuts| replace(module, cuts, ones),
    join_blocks,
    drop_annotations,
];

fn bodies(module: &mut Module) -> impl Iterator<Item = &mut Function> {
    module.functions.values_mut().filter(|function| function.has_body())
}

pub(super) fn drop_all_metadata(module: &mut Module, cuts: &mut Cuts) {
    if cuts.here() {
        (module.metadata, module.named_metadata) = Default::default();
        module.globals.values_mut().for_each(|global| global.metadata.0.clear());
        for function in module.functions.values_mut() {
            function.metadata.0.clear();
            for inst in Vec::from_iter(function.insts()) {
                (function[inst].metadata, function[inst].records) = Default::default();
            }
        }
    }
}

fn drop_symbols(module: &mut Module, cuts: &mut Cuts) {
    module.source_filename.take_if(|_| cuts.here());
    module.types.retain(|_, _| !cuts.here());
    module.comdats.retain(|_, _| !cuts.here());
    module.globals.retain(|_, _| !cuts.here());
    module.aliases.retain(|_, _| !cuts.here());
    module.functions.retain(|_, _| !cuts.here());
}

fn drop_annotations(module: &mut Module, cuts: &mut Cuts) {
    for function in module.functions.values_mut() {
        let mut lists = vec![&mut function.attributes.function, &mut function.attributes.result];
        lists.extend(&mut function.attributes.params);
        lists.into_iter().filter(|it| !it.is_empty() && cuts.here()).for_each(|it| *it = Default::default());
        for inst in Vec::from_iter(function.insts()) {
            if cuts.here() {
                let data = &mut function[inst];
                (data.flags, data.metadata, data.records) = Default::default();
                if let Op::Call(call) = &mut data.op {
                    call.attributes = Default::default();
                }
            }
        }
    }
}

fn zero(function: &mut Function, inst: Inst) -> Option<Edit> {
    Some(match function[inst].ty.clone() {
        Type::Void => Edit::Erase(inst),
        ty => Edit::Replace { inst, with: function.constant(Constant::zero(ty)) },
    })
}

/// Zero often hides a fault, and is no divisor.
fn ones(function: &mut Function, inst: Inst) -> Option<Edit> {
    let Type::Int(width) = function[inst].ty else { return None };
    Some(Edit::Replace { inst, with: function.constant(Constant::int(Bits::ones(width))) })
}

fn operands(function: &Function, inst: Inst) -> Vec<Value> {
    function[inst].op.operands().into_iter().copied().collect()
}

fn alike(function: &Function, inst: Inst, values: Vec<Value>) -> Option<Edit> {
    let with = values.into_iter().find(|&value| *function.type_of(value) == function[inst].ty)?;
    Some(Edit::Replace { inst, with })
}

fn replace(module: &mut Module, cuts: &mut Cuts, edit: fn(&mut Function, Inst) -> Option<Edit>) {
    for function in bodies(module) {
        let insts = Vec::from_iter(function.insts().filter(|&inst| !function[inst].op.is_terminator()));
        let edits =
            insts.into_iter().filter_map(|inst| edit(function, inst)).filter(|_| cuts.here()).collect();
        *function = rewrite::apply(function, [&Rewrite::new("reduce", edits)]);
    }
}

fn take_one_way(module: &mut Module, cuts: &mut Cuts, choose: fn(&[Block]) -> Option<&Block>) {
    for function in bodies(module) {
        for inst in Vec::from_iter(function.insts()) {
            let ways = function[inst].op.successors();
            if let Some(&target) = choose(&ways).filter(|_| ways.len() > 1 && cuts.here()) {
                function[inst].op = Op::Jump { target };
            }
        }
        let cfg = Cfg::new(function);
        function.layout.retain(|&block| cfg.is_reachable(block));
        for block in function.layout.clone() {
            for phi in Vec::from_iter(function.phis(block)) {
                if let Op::Phi { incoming } = &mut function[phi].op {
                    incoming.retain(|(from, _)| {
                        cfg.is_reachable(*from) && cfg.successors(*from).contains(&block)
                    });
                }
            }
        }
    }
}

/// Appends a block with no phi to the only one that jumps to it.
fn join_blocks(module: &mut Module, cuts: &mut Cuts) {
    for function in bodies(module) {
        let cfg = Cfg::new(function);
        // From the end, so that a block has taken in its follower before it moves.
        for &block in cfg.reverse_postorder().iter().rev() {
            let &[earlier] = cfg.predecessors(block) else { continue };
            if cfg.successors(earlier).len() == 1 && function.phis(block).next().is_none() && cuts.here() {
                let insts = std::mem::take(&mut function[block].insts);
                function[earlier].insts.pop();
                function[earlier].insts.extend(insts);
                function.layout.retain(|&it| it != block);
                for inst in Vec::from_iter(function.insts()) {
                    function[inst]
                        .op
                        .blocks_mut()
                        .into_iter()
                        .filter(|it| **it == block)
                        .for_each(|it| *it = earlier);
                }
            }
        }
    }
}
