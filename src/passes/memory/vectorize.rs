//! Makes one vector access of several that lie side by side, where the alignment is proved.

use veriptx_ir::analysis::Escapes;
use veriptx_ir::{Access, Function, Inst, Op, Type};

use crate::analysis::alias::{Aliasing, Alignments, Clobbers};
use crate::analysis::undef::Undefs;
use crate::passes::builder::Builder;
use crate::passes::{Context, Dse, Pass, graph};
use crate::rewrite::{self, Edit, Proposal};

/// In bytes: `.v4.b32` or `.v2.b64`.
const WIDEST: u64 = 16;

/// How many accesses after a load are searched for its neighbours.
const MAX_STEPS: usize = 64;

pub struct LoadStoreVectorizer;

/// Loads that become one, at the place of the first to run.
struct Group {
    first: Inst,
    /// From the first's address to the lowest.
    offset: i64,
    /// In the order of their addresses.
    lanes: Vec<Inst>,
}

/// The size of what `inst` loads, if that can be a lane.
fn lane_size(function: &Function, inst: Inst) -> Option<u64> {
    let data = &function[inst];
    let is_plain = matches!(data.op, Op::Load { access, .. } if access.is_plain())
        && data
            .metadata
            .0
            .iter()
            .all(|(kind, _)| ["dbg", "tbaa", "alias.scope", "noalias"].contains(&kind.as_str()));
    let width = match data.ty {
        Type::Int(width) => width,
        Type::Float(kind) => kind.width(),
        _ => return None,
    };
    (is_plain && matches!(width, 8 | 16 | 32 | 64)).then_some(u64::from(width / 8))
}

/// The widest group that `first` can lead, among the accesses after it.
fn group(
    clobbers: Clobbers<'_>,
    alignments: &Alignments<'_>,
    first: Inst,
    later: &[Inst],
    taken: &[Inst],
) -> Option<Group> {
    let (function, size) = (clobbers.function, lane_size(clobbers.function, first)?);
    let alignment = alignments.of(clobbers.place(first)?.1, first);
    let (mut neighbours, mut writes) = (vec![(0, first)], Vec::new());
    for &inst in later.iter().take(MAX_STEPS).take_while(|&&it| !clobbers.aliasing.footprint(it).is_event) {
        if lane_size(function, inst).is_none() {
            writes.push(inst);
        } else if function[inst].ty == function[first].ty
            && !taken.contains(&inst)
            && writes.iter().all(|&it| clobbers.misses(it, inst))
        {
            neighbours.extend(clobbers.distance(first, inst).map(|distance| (distance, inst)));
        }
    }
    let widths = std::iter::successors(Some(WIDEST.min(alignment.modulus)), |width| Some(width / 2));
    widths.take_while(|&width| width > size).find_map(|width| {
        let offset = -((alignment.residue % width) as i64);
        let at =
            |lane: u64| neighbours.iter().find(|it| it.0 == offset + (lane * size) as i64).map(|it| it.1);
        Some(Group {
            first,
            offset,
            lanes: (0..width / size).map(at).collect::<Option<Vec<_>>>().filter(|it| it.contains(&first))?,
        })
    })
}

impl Pass for LoadStoreVectorizer {
    fn name(&self) -> &'static str {
        "load-store-vectorizer"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow, module) = (Proposal::default(), context.flow(function), context.module);
        let aliasing =
            Aliasing::new(module, context.effects, function, &flow.cfg, &Escapes::new(module, function));
        let (undefs, mut groups) = (Undefs::new(module, function), Vec::new());
        let (clobbers, alignments) = (
            Clobbers { module, function, aliasing: &aliasing, undefs: &undefs },
            Alignments::new(module, function, &aliasing),
        );
        for &block in flow.blocks() {
            let accesses: Vec<Inst> = function[block]
                .insts
                .iter()
                .copied()
                .filter(|&it| aliasing.footprint(it).matters())
                .collect();
            let mut taken = Vec::new();
            for (position, &first) in accesses.iter().enumerate() {
                if !taken.contains(&first)
                    && let Some(group) =
                        group(clobbers, &alignments, first, &accesses[position + 1..], &taken)
                    && !undefs.may_be(first.into())
                    && proposal.may(context, "vector-load", first)
                {
                    taken.extend(&group.lanes);
                    groups.push(group);
                }
            }
        }
        if groups.is_empty() {
            // Stores are merged as `dse` merges them.
            let mut stores = Dse::default().propose(context, function);
            stores.rewrites.retain(|rewrite| rewrite.rule == "merged");
            (stores.kept, stores.counters) = Default::default();
            return stores;
        }
        let mut edits = Vec::new();
        for Group { first, offset, lanes } in groups {
            let (Op::Load { pointer, .. }, lane) = (function[first].op.clone(), function[first].ty.clone())
            else {
                continue;
            };
            let (ty, mut builder) =
                (Type::vector(lanes.len() as u64, lane.clone()), Builder::new(function, first));
            let (pointer, access) =
                (builder.offset(pointer, offset), Access::plain(module.layout.store_size(&ty)));
            let vector = builder.insert(Op::Load { pointer, access }, ty).into();
            for (position, inst) in (0..).zip(lanes) {
                let index = builder.int(32, position);
                let with = builder.insert(Op::ExtractElement { vector, index }, lane.clone()).into();
                builder.edits.push(Edit::Replace { inst, with });
            }
            edits.append(&mut builder.edits);
        }
        rewrite::edit(function, &edits);
        graph::remove_unused(context, function);
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["vector-load", "merged"]
    }

    fn rounds(&self) -> usize {
        3
    }
}
