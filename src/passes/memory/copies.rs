//! `memcpyopt`: a copy reads from where its source was filled, so that the copy in between can die.

use veriptx_ir::analysis::Escapes;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Attribute, Call, Function, Inst, Op, Type};

use crate::analysis::alias::{Aliasing, Location, Overlap};
use crate::analysis::undef::Undefs;
use crate::passes::builder::Builder;
use crate::passes::{Context, Pass};
use crate::rewrite::{self, Edit, Proposal};

/// How many accesses before a copy are searched for the write that filled its source.
const MAX_STEPS: usize = 16;

pub struct MemcpyOpt;

/// The write before `copy` that made all the bytes that it reads, and how far into that write they start.
fn filler(aliasing: &Aliasing, earlier: &[Inst], read: &Location) -> Option<(usize, i64)> {
    let position = earlier
        .iter()
        .rposition(|&it| aliasing.may_change(it, read))
        .filter(|it| earlier.len() - it <= MAX_STEPS)?;
    let written = aliasing.footprint(earlier[position]).written.as_ref()?;
    (read.overlap(written) == Overlap::Whole).then_some((position, written.distance_to(read)?))
}

fn set_align(call: &mut Call, position: usize, align: u64) {
    call.attributes.params.resize(call.args.len(), Default::default());
    call.attributes.params[position] = [Attribute::Int("align".into(), align)].into_iter().collect();
}

impl Pass for MemcpyOpt {
    fn name(&self) -> &'static str {
        "memcpyopt"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, module) = (Proposal::default(), context.module);
        if !function.insts().any(|inst| function[inst].op.intrinsic() == Some(Kind::Memcpy)) {
            return proposal;
        }
        let (flow, source) = (context.flow(function), function.clone());
        let aliasing =
            Aliasing::new(module, context.effects, &source, &flow.cfg, &Escapes::new(module, &source));
        let (undefs, mut edits) = (Undefs::new(module, &source), Vec::new());
        for &block in flow.blocks() {
            let accesses: Vec<Inst> =
                source[block].insts.iter().copied().filter(|&it| aliasing.footprint(it).matters()).collect();
            for (position, &copy) in accesses.iter().enumerate() {
                let (footprint, op) = (aliasing.footprint(copy), &source[copy].op);
                let (Some(Kind::Memcpy), Op::Call(call), Some(written), [read]) =
                    (op.intrinsic(), op, &footprint.written, footprint.read_locations())
                else {
                    continue;
                };
                let Some((first, offset)) = filler(&aliasing, &accesses[..position], read) else { continue };
                let (between, first) = (&accesses[first + 1..position], accesses[first]);
                let Some(earlier) = source[first].op.as_call() else { continue };
                let same_type = |ours: usize, theirs: usize| {
                    source.type_of(call.args[ours]) == source.type_of(earlier.args[theirs])
                };
                let mut new = call.clone();
                match (source[first].op.intrinsic(), aliasing.footprint(first).read_locations()) {
                    (Some(Kind::Memset), _)
                        if same_type(0, 0)
                            && same_type(2, 2)
                            && !undefs.may_be(earlier.args[1])
                            && proposal.may(context, "copy-of-fill", copy) =>
                    {
                        (new.callee, new.signature, new.args[1]) =
                            (earlier.callee.clone(), earlier.signature.clone(), earlier.args[1]);
                        new.attributes.params.truncate(1);
                    }
                    (Some(Kind::Memcpy), [origin])
                        if same_type(1, 1)
                            && origin.overlap(written) == Overlap::None
                            && between.iter().all(|&it| {
                                !aliasing.footprint(it).is_event && !aliasing.may_change(it, origin)
                            })
                            && !between.iter().any(|&it| {
                                matches!(
                                    source[it].op.intrinsic(),
                                    Some(Kind::LifetimeStart | Kind::LifetimeEnd)
                                ) && aliasing
                                    .footprint(it)
                                    .pieces()
                                    .any(|piece| piece.0.is_none_or(|it| it.private_object().is_none()))
                            })
                            && proposal.may(context, "copy-of-copy", copy) =>
                    {
                        let mut builder = Builder::new(function, copy);
                        new.args[1] = builder.offset(earlier.args[1], offset);
                        let align = earlier.attributes.param(1).int("align").unwrap_or(1) | offset as u64;
                        set_align(&mut new, 1, 1 << align.trailing_zeros());
                        edits.append(&mut builder.edits);
                    }
                    _ => continue,
                }
                new.tail = None;
                // Under a new id, since it is no longer the call that its attributes were written for.
                let mut builder = Builder::new(function, copy);
                new.attributes.function = Default::default();
                new.attributes.params.iter_mut().for_each(|set| {
                    *set = set.filtered(|it| matches!(it, Attribute::Int(name, _) if **name == *"align"))
                });
                proposal.hints.stands_for(builder.insert(Op::Call(new), Type::Void), copy);
                builder.edits.push(Edit::Erase(copy));
                edits.append(&mut builder.edits);
            }
        }
        rewrite::edit(function, &edits);
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["copy-of-copy", "copy-of-fill"]
    }

    fn rounds(&self) -> usize {
        4
    }
}
