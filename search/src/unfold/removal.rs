//! Removes loops that do nothing but end.

use cranelift_entity::{EntitySet, SecondaryMap};
use veriptx_ir::analysis::{Cfg, Flow};
use veriptx_ir::{Block, Function, Inst, InstData, Op, Type};
use veriptx_verify::rules::copy::is_idle;
use veriptx_verify::rules::is_removable;

use super::variant::Variant;

impl Variant<'_> {
    /// Without the loops at `headers`, each of which leaves for one block. The result may be more defined.
    pub fn without_loops(&self, headers: &[Block]) -> Option<Self> {
        let (function, flow) = (&*self.function, Flow::new(&self.function));
        let idle = |&header: &Block| {
            let it = flow.loop_at(header).filter(|it| is_idle(self.module, self.effects, function, it))?;
            let [exit] = Vec::from_iter(it.exits())[..] else { return None };
            Some((exit, it))
        };
        let loops: Vec<_> = headers.iter().map(idle).collect::<Option<_>>()?;

        // What depends on a loop's values, or on the edge that left it, has to go too.
        let mut users = SecondaryMap::<Inst, Vec<Inst>>::new();
        for inst in function.insts() {
            function[inst]
                .op
                .operands()
                .iter()
                .filter_map(|it| it.as_inst())
                .for_each(|it| users[it].push(inst));
        }
        let (mut inside, mut gone, mut pending) = (EntitySet::new(), EntitySet::new(), Vec::new());
        for (exit, it) in &loops {
            it.insts(function).all(|inst| inside.insert(inst)).then_some(())?;
            let chosen = function.phis(*exit).filter(|&phi| it.incoming(function, phi, true).is_none());
            pending.extend(it.insts(function).chain(chosen));
        }
        while let Some(inst) = pending.pop() {
            let may_go =
                !function[inst].op.is_terminator() && is_removable(self.module, self.effects, function, inst);
            (may_go || inside.contains(inst)).then_some(())?;
            if gone.insert(inst) {
                pending.extend(&users[inst]);
            }
        }

        // A new block stands for each loop.
        let (mut result, mut skips) = (function.clone(), SecondaryMap::<Block, Option<Block>>::new());
        for (exit, it) in &loops {
            let skip = result.create_block(None);
            result.append(skip, InstData::new(Op::Jump { target: *exit }, Type::Void));
            result.layout.push(skip);
            it.blocks.iter().for_each(|&block| skips[block] = Some(skip));
        }
        result.layout.retain(|&block| {
            skips[block].is_none() && (flow.cfg.is_reachable(block) || !function.owns_block(block))
        });
        for block in result.layout.clone() {
            result[block].insts.retain(|&it| !gone.contains(it));
            let last = *result[block].insts.last()?;
            result[last].op.blocks_mut().into_iter().for_each(|to| *to = skips[*to].unwrap_or(*to));
        }
        rebuild_phis(&mut result, |from| skips[from].unwrap_or(from))?;
        let mut variant = self.clone();
        variant.step_to(result, None);
        Some(variant.tidy())
    }
}

/// Gives each phi one entry for each edge.
fn rebuild_phis(function: &mut Function, renamed: impl Fn(Block) -> Block) -> Option<()> {
    let cfg = Cfg::new(function);
    for &block in cfg.reverse_postorder() {
        for phi in function.phis(block).collect::<Vec<_>>() {
            let Op::Phi { incoming } = &function[phi].op else { continue };
            let edges = cfg.predecessors(block).iter().flat_map(|&from| {
                function
                    .terminator(from)
                    .successors()
                    .into_iter()
                    .filter(|&to| to == block)
                    .map(move |_| from)
            });
            let entry = |from| Some((from, incoming.iter().find(|it| renamed(it.0) == from)?.1));
            function[phi].op = Op::Phi { incoming: edges.map(entry).collect::<Option<_>>()? };
        }
    }
    Some(())
}
