//! The source's free choices, made as the certificate says: the bits of poison, and the form of a float operation.
//!
//! Any choice is one of the source's behaviours. The right ones make the two functions compute the same terms.

use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{BinaryOp, Flags, FloatOp, GepStep, Inst, Op, Value};

use super::{Restatement, Tracer};
use crate::certificate::lowering::{Linear, Spelling};
use crate::rules::lower::data::{Lane, Lanes};
use crate::term::{Name, Term};

impl<'a> Tracer<'a> {
    /// Gives the operands of `inst` the bits that the back end computes, and leaves it to be proved that those differ
    /// only in poison.
    pub(super) fn restate_operands(&mut self, inst: Inst, operands: &mut [Lanes]) {
        let claims = self.world.certificate.operands.get(&inst).filter(|_| self.is_source());
        let strides = claims.and_then(|_| self.strides(inst, operands));
        for &linear in claims.into_iter().flatten() {
            self.restate(linear, strides.as_deref(), operands);
        }
    }

    /// The steps of a `getelementptr`.
    fn strides(&self, inst: Inst, operands: &[Lanes]) -> Option<Vec<GepStep>> {
        let Op::Gep { element, .. } = &self.function[inst].op else { return None };
        let constants = operands[1..].iter().map(|index| self.t.value(index.first()?.bits)?.to_u64());
        self.module.layout.gep_steps(element, constants)
    }

    fn restate(&mut self, linear: Linear, steps: Option<&[GepStep]>, operands: &mut [Lanes]) -> Option<()> {
        let (t, Linear { position, value, sign, scale, offset }) = (self.t, linear);
        let only = |lanes: &[Lane]| lanes.first().copied().filter(|_| lanes.len() == 1);
        let (operand, value) = (only(operands.get(position)?)?, only(self.trace.lanes(value))?);
        // An index is added to the base in bytes, and leaves a zero behind.
        let (home, stride) = match steps {
            Some(steps) => match *steps.get(position.checked_sub(1)?)? {
                GepStep::Scaled(stride) => (only(&operands[0])?, stride),
                GepStep::Field(_) => return None,
            },
            None => (operand, 1),
        };
        let scaled = |sign, bits, factor| {
            t.binary(BinaryOp::Mul, t.resize(sign, bits, t.width(home.bits)), t.like(home.bits, factor))
        };
        let old = Lane { bits: scaled(Sign::Signed, operand.bits, stride), undef: Term::FALSE, ..operand };
        let new = t.add(scaled(sign, value.bits, scale), t.like(home.bits, offset));
        self.trace.restatements.push(Restatement { old, new, line: self.line });
        if steps.is_some() {
            operands[0][0] = home.map(t.add(home.bits, new));
            operands[position][0] = operand.map(t.like(operand.bits, 0));
        } else {
            operands[position][0] = operand.map(new);
        }
        Some(())
    }

    fn is_described(&self) -> bool {
        self.is_source() && self.world.is_described()
    }

    fn spelling(&self) -> Option<&'a Spelling> {
        self.world.certificate.spellings.get(&self.inst?).filter(|_| self.is_described())
    }

    /// The second factor of the product that the certificate fuses into this side of the sum in hand. A spelled product
    /// may be the same term as one that lacks `contract`, so it is the instruction that must have it.
    fn fused_factor(&self, side: usize) -> Option<Value> {
        self.spelling().filter(|it| it.fused == Some(side))?;
        let product = &self.function[self.function[self.inst?].op.operands().get(side)?.as_inst()?];
        match product.op {
            Op::FloatBinary { op: FloatOp::Mul, rhs, .. } if product.flags.contains(Flags::CONTRACT) => {
                Some(rhs)
            }
            _ => None,
        }
    }

    pub(super) fn may_fuse(&self, side: usize) -> bool {
        !self.is_described() || self.fused_factor(side).is_some()
    }

    /// Whether a product that is subtracted may have been fused by negating `factor`. The emitter negates the second.
    pub(super) fn may_negate(&mut self, factor: Term) -> bool {
        let second = self.fused_factor(1).and_then(|it| self.operand(it).ok());
        second.is_none_or(|lanes| lanes.iter().any(|lane| lane.bits == factor))
    }

    /// Those of `forms` that are most like what the back end wrote.
    pub(super) fn keep_spelled(&self, forms: &mut Vec<Term>) {
        let (t, Some(spelling)) = (self.t, self.spelling()) else { return };
        let is_written = |name: &str| {
            let is_same = |opcode: &String| {
                let words = || opcode.trim_end_matches("x2").split('.');
                words().count() == name.split('.').count()
                    && name.split('.').all(|it| words().any(|own| own == it))
            };
            spelling.opcodes.iter().any(is_same)
        };
        let is_spelled = |form| matches!(t.name(form), Some(Name::Ptx(name)) if is_written(&name));
        let likeness = |&form: &Term| match t.name(form) {
            // What is computed in `float` and then rounded is told by the operation inside.
            Some(Name::Ptx(name)) if name.starts_with("cvt.rn.") && is_spelled(form) => {
                2 + u8::from(is_spelled(t.node(form).operands()[0]))
            }
            Some(Name::Ptx(_)) => 2 * u8::from(is_spelled(form)),
            _ => 1,
        };
        forms.dedup();
        let best = forms.iter().map(likeness).max();
        forms.retain(|form| Some(likeness(form)) == best);
    }
}
