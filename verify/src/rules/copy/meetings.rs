//! Which threads meet in an unfolded function.
//!
//! An instance of a convergent operation is named by its site, and by the iterations of the loops round it. So each
//! place in the target gets a *label*: for each loop of the source round it, the iteration that the source is in while
//! all loops of the target are in their first. Each loop of the target must advance one of those numbers by a constant.
//! Then a thread's instance in the source follows from its instance in the target, whatever its data. The converse holds
//! if no two copies of an operation can have the same iterations.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{Cycle, Flow, ModuleEffects, Visit};
use veriptx_ir::{Block, Function, Inst, Module};

use crate::certificate::Copies;

/// For each loop of the source that threads meet in, from the outside in: the iteration, unless it depends on the path.
type Label = Vec<(Cycle, Option<usize>)>;

/// The iterations of one loop that a copy runs in: the first, and the distance to the next, or 0.
type Progression = (usize, usize);

fn are_disjoint((&(a, f), &(b, g)): (&Progression, &Progression)) -> bool {
    match (f, g) {
        (0, 0) => a != b,
        (0, _) => a < b || (a - b) % g != 0,
        (_, 0) => b < a || (b - a) % f != 0,
        _ => f == g && a % f != b % f,
    }
}

/// `None` unless the instances correspond one to one. Else whether one goes by another id or iteration than it did.
pub(super) fn check(
    module: &Module,
    effects: &ModuleEffects,
    (source, original): (&Function, &Flow),
    flow: &Flow,
    copies: &Copies,
) -> Option<bool> {
    let meets = |inst: &Inst| effects.of(module, source, *inst).convergent;
    let places: Vec<Block> =
        original.blocks().iter().copied().filter(|&it| source[it].insts.iter().any(meets)).collect();
    if places.is_empty() {
        return Some(false);
    }
    // Which threads meet in an irreducible cycle depends on the order of its edges.
    [original, flow]
        .iter()
        .all(|it| it.cycles.iter().all(|(_, cycle)| cycle.entries.len() == 1))
        .then_some(())?;
    let mut watched = EntitySet::new();
    watched.extend(places.iter().flat_map(|&block| original.cycles.enclosing(block)));
    let advance = |mut label: Label, to: Block| {
        label.retain(|it| original.cycles.contains(it.0, to));
        match (original.cycles.entered_at(to).filter(|&it| watched.contains(it)), label.last_mut()) {
            (Some(cycle), Some((inner, count))) if *inner == cycle => *count = count.map(|it| it + 1),
            (entered, _) => label.extend(entered.map(|cycle| (cycle, Some(0)))),
        }
        label
    };

    // Those at the start and at the end of each block.
    let mut labels = SecondaryMap::<Block, Option<[Label; 2]>>::new();
    // For each loop of the target: the loop of the source that it advances, if any, and by how much.
    let mut steps = FxHashMap::<Cycle, Option<(Cycle, usize)>>::default();
    // What arrives on an edge. After a loop of the target, it is not known how often that has advanced its own.
    let arrival = |labels: &SecondaryMap<Block, Option<[Label; 2]>>, steps: &FxHashMap<_, _>, from, to| {
        let [_, mut label] = labels[from].clone()?;
        for left in flow.cycles.enclosing(from).filter(|&it| !flow.cycles.contains(it, to)) {
            let step: Option<(Cycle, usize)> = *steps.get(&left)?;
            label.iter_mut().filter(|it| step.is_some_and(|step| step.0 == it.0)).for_each(|it| it.1 = None);
        }
        Some(advance(label, copies.0[to].as_ref()?.path[0]))
    };
    let mut instances = Vec::new();
    for &visit in flow.cycles.walk() {
        match visit {
            Visit::Block(block) => {
                let Some(run) = &copies.0[block] else { continue };
                let mut start: Option<Label> = None;
                for &from in
                    flow.cfg.predecessors(block).iter().filter(|&&it| !flow.cycles.is_back_edge(it, block))
                {
                    let label = arrival(&labels, &steps, from, block)?;
                    let merged = start.get_or_insert_with(|| label.clone());
                    merged
                        .iter_mut()
                        .zip(label)
                        .filter(|(ours, theirs)| *ours != theirs)
                        .for_each(|it| it.0.1 = None);
                }
                let start = start.unwrap_or_default();
                let (mut label, mut values) = (start.clone(), run.values.iter());
                for (position, &model) in run.path.iter().enumerate() {
                    label = if position > 0 { advance(label, model) } else { label };
                    let copied = source[model].insts.iter().zip(values.by_ref()).filter(|it| meets(it.0));
                    instances.extend(copied.map(|(&inst, &copy)| (inst, copy, block, label.clone())));
                }
                labels[block] = Some([start, label]);
            }
            Visit::Leave(cycle) => {
                let header = flow.cycles[cycle].entries[0];
                for &latch in
                    flow.cfg.predecessors(header).iter().filter(|&&it| flow.cycles.contains(cycle, it))
                {
                    let step = step(&labels[header].as_ref()?[0], &arrival(&labels, &steps, latch, header)?)?;
                    (*steps.entry(cycle).or_insert(step) == step).then_some(())?;
                }
            }
            Visit::Enter(_) => {}
        }
    }

    let (mut others, mut renames) = (FxHashMap::<Inst, Vec<Vec<Progression>>>::default(), false);
    for (inst, copy, block, label) in instances {
        let around: FxHashMap<Cycle, usize> =
            flow.cycles.enclosing(block).map(|it| *steps.get(&it)?).collect::<Option<_>>()?;
        let progression =
            |(cycle, first): (Cycle, Option<usize>)| Some((first?, around.get(&cycle).copied().unwrap_or(0)));
        let own: Vec<Progression> = label.into_iter().map(progression).collect::<Option<_>>()?;
        let others = others.entry(inst).or_default();
        (own.iter().filter(|it| it.1 > 0).count() == flow.cycles.enclosing(block).count()
            && others.iter().all(|other| own.iter().zip(other).any(are_disjoint)))
        .then_some(())?;
        renames |= copy != inst.into() || own.iter().any(|&it| it != (0, 1));
        others.push(own);
    }
    Some(renames)
}

/// What one iteration of a loop of the target has advanced. `None` unless that is at most one loop, by a constant, inside
/// loops whose iterations are known.
fn step(before: &Label, after: &Label) -> Option<Option<(Cycle, usize)>> {
    let Some(at) = before.iter().zip(after).position(|(before, after)| before != after) else {
        return Some(None);
    };
    let distance = after[at].1?.checked_sub(before[at].1?)?;
    (before[..at].iter().all(|it| it.1.is_some()) && before[at + 1..] == after[at + 1..])
        .then_some(Some((before[at].0, distance)))
}
