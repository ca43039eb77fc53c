//! Unfolding: copies blocks, so that each path through the result is a path through the original.
//!
//! A copy of a block does what the block does, and each of its edges leads to some copy of the edge's
//! destination, or is cut. Which copy is the caller's choice, and cannot change what one thread computes.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use veriptx_ir::ssa::{Register, Registers};
use veriptx_ir::{Block, Function, Inst, InstData, Op, OrderedMap, Type, Value};

use veriptx_verify::certificate::{Copies, Run};
use veriptx_verify::rules::copy::is_plain_phi;

use super::variant::Variant;

/// The most instructions that unfolding may add in a search.
pub(super) const MAX_COPIED: usize = 4000;

/// Where an edge leads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    /// To this copy of its destination. Copy 0 keeps the original's ids and names.
    Copy(usize),
    /// To the variant's halt.
    Halt,
    /// To an `unreachable`.
    Undefined,
}

/// A block of the original, and the number of a copy.
type Node = (Block, usize);

#[derive(Default)]
struct Links {
    /// One for each successor of the terminator.
    exits: Vec<usize>,
    /// One for each edge that leads here.
    entries: Vec<usize>,
}

/// A variant in the middle of a step.
pub(crate) struct Draft<'m> {
    /// As it was before the step, but for its halt and what it knows of instructions.
    pub(super) variant: Variant<'m>,
    pub(super) function: Function,
    pub(super) copies: Copies,
}

impl<'m> Draft<'m> {
    pub fn finish(mut self) -> Variant<'m> {
        self.variant.step_to(self.function, Some(self.copies));
        self.variant
    }
}

impl<'m> Variant<'m> {
    /// `route` is given the copy that an edge leaves, and the edge's two ends. `None` if the result is too large.
    ///
    /// The caller answers for the threads that meet at the copies of a convergent operation.
    pub fn unfold(&self, route: impl Fn(usize, Block, Block) -> Route) -> Option<Draft<'m>> {
        let mut original = Function::clone(&self.function);
        let [new_halt, undefined] = [(); 2].map(|()| {
            let block = original.create_block(None);
            original.append(block, InstData::new(Op::Unreachable, Type::Void));
            block
        });
        let halt = self.halt.unwrap_or(new_halt);

        let mut nodes = OrderedMap::<Node, Links>::from_iter([((original.entry(), 0), Links::default())]);
        let (mut index, mut room) = (0, self.size() + self.room);
        while let Some((&(block, copy), _)) = nodes.get_index(index) {
            room = room.checked_sub(original[block].insts.len())?;
            (copy == 0 || !original[block].insts.iter().any(|inst| self.unique.contains(inst)))
                .then_some(())?;
            for to in original.terminator(block).successors() {
                let node = nodes.entry(match route(copy, block, to) {
                    Route::Copy(copy) if to != halt => (to, copy),
                    Route::Copy(_) | Route::Halt => (halt, 0),
                    Route::Undefined => (undefined, 0),
                });
                let exit = node.index();
                node.or_default().entries.push(index);
                nodes[index].exits.push(exit);
            }
            index += 1;
        }

        let variant = Self { halt: nodes.contains_key(&(halt, 0)).then_some(halt), ..self.clone() };
        let mut draft = Copier::new(
            &original,
            &nodes,
            Draft { variant, function: original.clone(), copies: Copies::default() },
        )
        .finish()?;
        (draft.copies.0[halt], draft.copies.0[undefined]) = (None, None);
        Some(draft)
    }
}

struct Copier<'a, 'm> {
    original: &'a Function,
    nodes: &'a OrderedMap<Node, Links>,
    result: Draft<'m>,
    /// One for each node.
    blocks: Vec<Block>,
    registers: Registers,
    /// For the values that no longer have just their own definition.
    homes: SecondaryMap<Inst, Option<Register>>,
    /// What a phi of the original is given on leaving a node for its block.
    passed: FxHashMap<(usize, Inst), Value>,
}

impl<'a, 'm> Copier<'a, 'm> {
    fn new(original: &'a Function, nodes: &'a OrderedMap<Node, Links>, mut result: Draft<'m>) -> Self {
        let block_for =
            |&(block, copy): &Node| if copy == 0 { block } else { result.function.create_block(None) };
        let blocks = nodes.keys().map(block_for).collect();
        let (mut registers, mut homes) =
            (Registers::default(), SecondaryMap::<Inst, Option<Register>>::new());
        for (&(block, copy), links) in nodes {
            for &inst in &original[block].insts {
                if copy > 0 || is_needless(&original[inst], links) {
                    homes[inst]
                        .get_or_insert_with(|| registers.declare_typed(original[inst].ty.clone(), None));
                }
            }
        }
        Self { original, nodes, result, blocks, registers, homes, passed: FxHashMap::default() }
    }

    fn read(&mut self, block: Block, value: Value) -> Value {
        let home = value.as_inst().and_then(|inst| self.homes[inst]);
        home.map_or(value, |register| self.registers.read(&mut self.result.function, block, register))
    }

    fn finish(mut self) -> Option<Draft<'m>> {
        let mut phis = Vec::new();
        (0..self.nodes.len()).for_each(|index| self.copy_block(index, &mut phis));
        for (index, phi, copy) in phis {
            let entry = |&from: &usize| (self.blocks[from], self.passed[&(from, phi)]);
            self.result.function[copy].op =
                Op::Phi { incoming: self.nodes[index].entries.iter().map(entry).collect() };
        }
        self.result.function.layout = self.blocks;
        let resolution = self.registers.resolve(&mut self.result.function)?;
        let runs = &mut self.result.copies.0;
        runs.values_mut()
            .flatten()
            .flat_map(|run| &mut run.values)
            .for_each(|it| *it = resolution.meaning(*it));
        let held: FxHashMap<Register, Inst> =
            self.homes.iter().filter_map(|(inst, home)| Some(((*home)?, inst))).collect();
        for (&(block, register), &phi) in &resolution.phis {
            runs[block].iter_mut().for_each(|run| run.carried.push((held[&register], phi)));
        }
        Some(self.result)
    }

    /// Leaves in `phis` those that still need their operands.
    fn copy_block(&mut self, index: usize, phis: &mut Vec<(usize, Inst, Inst)>) {
        let (original, block) = (self.original, self.blocks[index]);
        let Some((&(model, copy), links)) = self.nodes.get_index(index) else { return };
        self.result.function[block].insts.clear();
        let mut values = Vec::new();
        for &inst in &original[model].insts {
            let value = if is_needless(&original[inst], links) {
                self.passed[&(links.entries[0], inst)]
            } else {
                let new = self.copy_inst(inst, block, copy, links);
                phis.extend(matches!(original[inst].op, Op::Phi { .. }).then_some((index, inst, new)));
                new.into()
            };
            if let Some(register) = self.homes[inst] {
                self.registers.write(&mut self.result.function, block, register, value);
            }
            values.push(value);
        }
        self.result.copies.0[block] = Some(Run { path: vec![model], values, carried: Vec::new() });
        let mut seen = EntitySet::new();
        for (to, _) in links.exits.iter().filter_map(|&exit| Some(*self.nodes.get_index(exit)?.0)) {
            let is_new = seen.insert(to);
            for phi in original.phis(to).filter(|_| is_new) {
                let Op::Phi { incoming } = &original[phi].op else { continue };
                if let Some(&(_, value)) = incoming.iter().find(|entry| entry.0 == model) {
                    let value = self.read(block, value);
                    self.passed.insert((index, phi), value);
                }
            }
        }
    }

    fn copy_inst(&mut self, inst: Inst, block: Block, copy: usize, links: &Links) -> Inst {
        let mut data = self.original[inst].clone();
        if !matches!(data.op, Op::Phi { .. }) {
            data.op.operands_mut().into_iter().for_each(|operand| *operand = self.read(block, *operand));
            data.op
                .blocks_mut()
                .into_iter()
                .zip(&links.exits)
                .for_each(|(to, &exit)| *to = self.blocks[exit]);
        }
        let Draft { function, variant: Variant { convergent, renames_instances, .. }, .. } = &mut self.result;
        if copy == 0 {
            if function[inst].op != data.op {
                function[inst] = data;
            }
            function[block].insts.push(inst);
            return inst;
        }
        let new = function.append(block, InstData { name: None, ..data });
        if let Some(&depth) = convergent.get(&inst) {
            convergent.insert(new, depth);
            *renames_instances = true;
        }
        new
    }
}

/// Whether `data` is a phi with no choice to make.
fn is_needless(data: &InstData, links: &Links) -> bool {
    is_plain_phi(data) && links.entries.iter().all(|&from| from == links.entries[0])
}
