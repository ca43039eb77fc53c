//! The shape of a body: where blocks and instructions stand, and how control and values flow between them.

use cranelift_entity::SecondaryMap;

use super::Checked;
use crate::analysis::{Cfg, Dominators};
use crate::print::{Names, quote};
use crate::{Block, Function, Inst, Op, Value};

/// A message, and the instruction at fault if there is one.
type Fault = (Option<Inst>, String);

/// The block of each instruction that stands in one, and its index there.
pub(super) struct Places(SecondaryMap<Inst, Option<(Block, usize)>>);

impl Places {
    pub fn holds(&self, inst: Inst) -> bool {
        self.0[inst].is_some()
    }
}

pub(super) fn check_layout(function: &Function) -> Result<Places, Fault> {
    let mut is_laid_out = SecondaryMap::<Block, bool>::new();
    let mut places = Places(SecondaryMap::new());
    for &block in &function.layout {
        if !function.owns_block(block) || std::mem::replace(&mut is_laid_out[block], true) {
            return Err((None, format!("{block} belongs to another function, or is in the layout twice")));
        }
        if function[block].insts.is_empty() {
            return Err((None, format!("{block} is empty")));
        }
        for (index, &inst) in function[block].insts.iter().enumerate() {
            if !function.owns(inst.into()) || places.0[inst].replace((block, index)).is_some() {
                return Err((None, format!("{inst} belongs to another function, or stands in two places")));
            }
        }
    }
    for &block in &function.layout {
        let (insts, phis) = (&function[block].insts, function.phis(block).count());
        for (index, &inst) in insts.iter().enumerate() {
            let checked =
                check_position(function, inst, index < phis, index + 1 == insts.len(), &is_laid_out);
            checked.map_err(|message| (Some(inst), message))?;
        }
    }
    Ok(places)
}

fn check_position(
    function: &Function,
    inst: Inst,
    among_phis: bool,
    is_last: bool,
    is_laid_out: &SecondaryMap<Block, bool>,
) -> Checked {
    let op = &function[inst].op;
    ensure!(among_phis || !matches!(op, Op::Phi { .. }), "a phi must stand at the start of its block");
    ensure!(!is_last || op.is_terminator(), "this block does not end in a terminator");
    ensure!(is_last || !op.is_terminator(), "a terminator must stand at the end of its block");
    for target in op.successors() {
        ensure!(is_laid_out[target], "this branches to a block that is not in the function");
        ensure!(target != function.entry(), "nothing may branch to the entry block");
    }
    Ok(())
}

/// Checks phis against edges and uses against definitions. Every operand is known to stand in a block.
pub(super) fn check_flow(function: &Function, places: &Places) -> Result<(), Fault> {
    let mut edges = SecondaryMap::<Block, Vec<Block>>::new();
    for &block in &function.layout {
        function.terminator(block).successors().into_iter().for_each(|target| edges[target].push(block));
    }
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    // Code that never runs may use any value, even its own.
    let check_use = |value: Value, block: Block, index: usize| {
        let Some((home, position)) = value.as_inst().and_then(|inst| places.0[inst]) else { return Ok(()) };
        let dominates = if home == block { position < index } else { dominators.dominates(home, block) };
        let name = || quote(Names::new(function).value(value));
        ensure!(
            dominates || !cfg.is_reachable(block),
            "the definition of {} does not dominate this use",
            name()
        );
        Ok(())
    };

    for &block in &function.layout {
        edges[block].sort_unstable();
        for (index, &inst) in function[block].insts.iter().enumerate() {
            match &function[inst].op {
                Op::Phi { incoming } => check_phi(function, incoming, &edges[block]).and_then(|()| {
                    incoming.iter().try_for_each(|&(from, value)| check_use(value, from, usize::MAX))
                }),
                op => op.operands().into_iter().try_for_each(|&value| check_use(value, block, index)),
            }
            .map_err(|message| (Some(inst), message))?;
        }
    }
    Ok(())
}

/// `edges` is sorted, and has a block once for each time that it branches here.
fn check_phi(function: &Function, incoming: &[(Block, Value)], edges: &[Block]) -> Checked {
    let name = |block| quote(Names::new(function).block(block));
    let mut entries = incoming.to_vec();
    entries.sort_unstable();
    for index in 0..entries.len().max(edges.len()) {
        match (entries.get(index).map(|entry| entry.0), edges.get(index).copied()) {
            (entry, edge) if entry == edge => {}
            (entry, Some(edge)) if entry.is_none_or(|entry| entry > edge) => {
                return Err(format!("this phi has no entry for an edge from {}", name(edge)));
            }
            (entry, _) => {
                return Err(format!(
                    "this phi has an entry with no edge from {}",
                    entry.map(name).unwrap_or_default()
                ));
            }
        }
    }
    match entries.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1) {
        Some(pair) => Err(format!("this phi has two different values for {}", name(pair[0].0))),
        None => Ok(()),
    }
}
