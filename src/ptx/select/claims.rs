//! Tells the proof what each register stands for.

use veriptx_ir::{AddrSpace, Block, Inst, Op, Type, Value, semantics};
use veriptx_verify::certificate::lowering::{Holding, Linear, Spelling};

use super::Selector;
use super::indices::Index;
use crate::ptx::code::{Operand, Sign};
use crate::ptx::lower::Space;

/// Whether `op` gives lanes that are there already.
fn only_moves(op: &Op) -> bool {
    matches!(
        op,
        Op::Phi { .. }
            | Op::Freeze { .. }
            | Op::Shuffle { .. }
            | Op::ExtractValue { .. }
            | Op::InsertValue { .. }
    )
}

impl Selector<'_> {
    fn holding(&self, value: Value, lane: u32, space: Option<Space>) -> Holding {
        let space = space.filter(|_| *self.function.type_of(value) == Type::PTR);
        Holding { value, lane, space: space.map_or(AddrSpace::GENERIC, Space::number), offset: 0 }
    }

    pub(super) fn start_claims(&mut self, inst: Inst) {
        let data = &self.function[inst];
        let is_arithmetic =
            matches!(data.op, Op::FloatBinary { .. } | Op::FloatNeg { .. } | Op::AtomicRmw { .. })
                || data.op.intrinsic().is_some();
        self.code.claims.spelling = (is_arithmetic && data.ty.float_kind().is_some()).then(Spelling::default);
    }

    pub(super) fn claim_result(&mut self, inst: Inst, lanes: &[Operand]) {
        let spelling = self.code.claims.spelling.take();
        self.code.claims.certificate.spellings.extend(spelling.map(|it| (inst, it)));
        if !only_moves(&self.function[inst].op) {
            self.claim_value(inst.into(), lanes);
        }
    }

    pub(super) fn claim_value(&mut self, value: Value, lanes: &[Operand]) {
        let ty = self.function.type_of(value);
        for (&register, lane) in lanes.iter().zip(0..) {
            let width = if ty.is_aggregate() { 0 } else { self.layout.scalar_width(ty) };
            self.code.claims.hold(register, self.holding(value, lane, None), width);
        }
        if let Some(address) = self.addresses.get(&value)
            && let Some((base, offset)) = address.in_parts()
        {
            let holding = Holding { offset, ..self.holding(value, 0, Some(address.space)) };
            self.code.claims.hold(base, holding, base.bits());
        }
    }

    pub(super) fn claim_phi(&mut self, block: Block, phi: Inst, inboxes: &[Operand]) {
        for (&inbox, lane) in inboxes.iter().zip(0..) {
            self.code.claims.receive(
                block,
                inbox,
                self.holding(phi.into(), lane, self.common_space(phi.into())),
            );
        }
    }

    /// The operand of `user` at `position` is computed as `index`, which a flag may be needed to justify.
    pub(super) fn claim_operand(&mut self, user: Inst, position: usize, index: &Index) {
        let &Index { value, sign, scale, offset } = index;
        let sign = if sign == Sign::Signed { semantics::Sign::Signed } else { semantics::Sign::Unsigned };
        let claims = self.code.claims.certificate.operands.entry(user).or_default();
        claims.retain(|it| it.position != position);
        claims.push(Linear { position, value, sign, scale, offset });
    }
}
