//! Reads a [`Certificate`] as claims about the terms and the steps of two traces.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::semantics::Domain;
use veriptx_ir::{AddrSpace, Block, Inst, Op};
use veriptx_verify::certificate::lowering::{Certificate, Holding};
use veriptx_verify::rules::lower::{
    Accepts, Bond, Claims, Equality, Lane, Partner, Piece, Point, Trace, World,
};
use veriptx_verify::term::Term;

/// How many of one instruction's reads a load is compared with.
const MAX_READS: usize = 256;

/// What made a read of the source. Inline asm and the copies of parameters are not named, and keep their order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reader {
    Named(Inst),
    Unnamed(Point),
}

#[derive(Default)]
struct Reads {
    steps: SmallVec<[usize; 1]>,
    /// The position among those, and the byte, at which the next load is likely to start.
    next: (usize, u64),
}

pub(super) struct Stated<'a> {
    world: World<'a>,
    source: &'a Trace,
    target: &'a Trace,
    /// With the state space of each.
    equalities: FxHashMap<Term, SmallVec<[(Equality, AddrSpace); 1]>>,
    reads: FxHashMap<Reader, Reads>,
}

impl<'a> Stated<'a> {
    pub fn new(world: World<'a>, [source, target]: [&'a Trace; 2]) -> Self {
        let (equalities, reads) = Default::default();
        let mut this = Self { world, source, target, equalities, reads };
        this.note_registers();
        this.note_cases();
        for step in source.steps.iter().filter(|step| step.plain_read().is_some()) {
            let named = step.inst.filter(|&inst| world.original.owns(inst.into()));
            let reader = named.map_or(Reader::Unnamed(step.at), Reader::Named);
            this.reads.entry(reader).or_default().steps.push(step.index);
        }
        this
    }

    fn certificate(&self) -> &'a Certificate {
        self.world.certificate
    }

    /// The block of the IR whose phis those of `block` are. After a guarded instruction they come before the label.
    fn joined_at(&self, block: Block) -> Option<Block> {
        let (function, labels) = (self.world.functions[1], &self.certificate().labels);
        let label = |block: Block| labels.get(function[block].name.as_deref()?).copied();
        label(block).or_else(|| match *function.terminator(block) {
            Op::Jump { target } => label(target),
            _ => None,
        })
    }

    fn note_registers(&mut self) {
        let (function, certificate) = (self.world.functions[1], self.certificate());
        // Inline asm may write a register twice on one line.
        let mut latest = FxHashMap::<(u32, &str), (Inst, Holding)>::default();
        for &block in &function.layout {
            let phis = self.joined_at(block).and_then(|it| certificate.phis.get(&it)).into_iter().flatten();
            let phis: FxHashMap<&str, Holding> = phis.map(|(name, holding)| (&**name, *holding)).collect();
            for &inst in &function[block].insts {
                let Some(name) = function[inst].name.as_deref() else { continue };
                if matches!(function[inst].op, Op::Phi { .. }) {
                    phis.get(name).into_iter().for_each(|&holding| self.note(inst, holding));
                    continue;
                }
                let line = function[inst].line.wrapping_sub(certificate.first_line);
                let claimed = certificate.results.get(&line).into_iter().flatten().find(|it| it.0 == name);
                latest.extend(claimed.map(|it| ((line, name), (inst, it.1))));
            }
        }
        let mut results: Vec<_> = latest.into_values().collect();
        results.sort_unstable_by_key(|it| it.0);
        results.into_iter().for_each(|(inst, holding)| self.note(inst, holding));
    }

    fn note(&mut self, register: Inst, Holding { value, lane, space, offset }: Holding) {
        let t = self.world.terms;
        let (Some(old), [new]) =
            (self.source.lanes(value).get(lane as usize), &self.target.results[register][..])
        else {
            return;
        };
        let offset = t.like(old.bits, offset as u64);
        let bias = if t.width(offset) == 64 { t.add(self.world.window(space), offset) } else { offset };
        let equality = Equality { value: old.bits, bias, switch: None };
        self.equalities.entry(new.bits).or_default().push((equality, space));
    }

    fn note_cases(&mut self) {
        for (&(from, to), &edge) in &self.target.cases {
            let value = self.source.cases.get(&(from, to)).copied().unwrap_or(Term::FALSE);
            let switch = self.source.switches.get(&from).copied();
            let equality = Equality { value, bias: Term::FALSE, switch };
            self.equalities.entry(edge).or_default().push((equality, AddrSpace::GENERIC));
        }
    }

    fn reader(&self, read: Piece<'_>) -> Reader {
        let certificate = self.certificate();
        let parts = certificate.reads.get(&read.step.line.wrapping_sub(certificate.first_line));
        let mut end = 0u64;
        let part = parts.into_iter().flatten().find(|part| {
            end = end.saturating_add(part.1);
            read.done < end
        });
        part.map_or(Reader::Unnamed(read.at), |part| Reader::Named(part.0))
    }
}

impl Claims for Stated<'_> {
    fn value(&mut self, term: Term, _: Term, accepts: Accepts<'_, Equality>) -> bool {
        self.equalities.get(&term).into_iter().flatten().any(|it| accepts(it.0))
    }

    /// With its values and its cases matched, each path is the same term on both sides.
    fn path(&mut self, _: Term, _: Accepts<'_, Term>) -> bool {
        false
    }

    fn may_be(&mut self, _: Lane, _: Term) -> bool {
        true
    }

    fn read(&mut self, read: Piece<'_>, accepts: Accepts<'_, Partner>) -> bool {
        let (t, source, reader) = (self.world.terms, self.source, self.reader(read));
        let Some(Reads { steps, next }) = self.reads.get_mut(&reader) else { return false };
        let access =
            |position: usize| source.steps[steps[position]].plain_read().expect("only reads are listed");
        let near = (next.0..steps.len()).chain(0..next.0).take(MAX_READS);
        let plain =
            near.filter_map(|position| Some((position, access(position).offset_of(t, read.address)?)));
        let mut candidates = plain.chain(Some(*next));
        let Some((position, offset)) =
            candidates.find(|&(it, offset)| accepts(Partner { step: steps[it], offset }))
        else {
            return false;
        };
        let is_used_up = offset + read.left >= access(position).size();
        *next = if is_used_up { ((position + 1) % steps.len(), 0) } else { (position, offset + read.left) };
        true
    }

    /// The emitter keeps the order of writes.
    fn ordered(&mut self, piece: Piece<'_>, due: Partner) -> Vec<Partner> {
        let plain =
            self.source.steps[due.step].access().and_then(|it| it.offset_of(self.world.terms, piece.address));
        vec![Partner { offset: plain.unwrap_or(due.offset), ..due }]
    }

    /// The loops inside one operation are not described, and have their variables in one order on both sides.
    fn bonds(&mut self, [old, new]: [usize; 2]) -> Vec<Bond> {
        let (old, new) = (&self.source.loops[old], &self.target.loops[new]);
        let positions: FxHashMap<Term, usize> = old.iter().map(|it| it.now).zip(0..).collect();
        let stated = |index: usize| {
            let &(equality, space) = self.equalities.get(&new[index].now)?.first()?;
            Some(Bond { old: *positions.get(&equality.value)?, new: index, low: 0, space })
        };
        let in_order = |index| Bond { old: index, new: index, low: 0, space: AddrSpace::GENERIC };
        let others = (0..new.len()).filter(|&index| stated(index).is_none()).map(in_order);
        (0..new.len()).filter_map(stated).chain(others).collect()
    }
}
