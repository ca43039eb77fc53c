//! Branches, and the ends of threads.

use veriptx_ir::print::quote;
use veriptx_ir::{Bits, Block, Op, Type, Value};

use super::{Binding, Body};
use crate::ptx::Result;
use crate::ptx::instructions::Instruction;
use crate::ptx::syntax::Operand;
use crate::ptx::types::Scalar;

/// Of all the `brx` in one function, which may share a long list.
const MOST_CASES: usize = 1 << 20;

impl Body<'_> {
    pub(super) fn label(&self, name: &str) -> Result<Block> {
        // Which of them ptxas takes depends on their order.
        ensure!(!self.scopes.is_shadowed_outside(name), "{} names two things in outer scopes", quote(name));
        match self.scopes.find(name) {
            Some((&Binding::Label { block, fragment }, _)) if fragment == self.fragment => Ok(block),
            _ => Err(format!("{} is not a label in scope", quote(name))),
        }
    }

    /// `.uni` promises that the warp agrees on where to go. For a proof that is an event, so that a target makes the promise
    /// only where its source does.
    pub(super) fn promise_uniform(
        &mut self,
        opcode: &str,
        guard: Option<Value>,
        operands: &[Operand],
    ) -> Result<()> {
        if !self.is_for_proof() || !["bra", "brx", "call", "ret"].contains(&opcode) {
            return Ok(());
        }
        let index = operands.first().filter(|_| opcode == "brx").map(|it| self.read(it, Scalar::U32));
        let deciding: Vec<_> = guard.into_iter().chain(index.transpose()?).collect();
        if !deciding.is_empty() {
            self.call_primitive("uni", Type::Void, &deciding)?;
        }
        Ok(())
    }

    pub(super) fn branch(&mut self, i: &mut Instruction, guard: Option<Value>) -> Result<()> {
        i.has("uni");
        let [Operand::Name(name)] = i.operands else { return Err("expected a label".into()) };
        let target = self.label(name)?;
        match guard {
            None => self.code.terminate(Op::Jump { target }),
            Some(condition) => {
                let otherwise = self.code.new_block();
                self.code.terminate(Op::Branch { condition, then: target, otherwise });
                self.code.enter(otherwise);
            }
        }
        Ok(())
    }

    /// `brx.idx`. An index beyond the list is undefined behaviour.
    pub fn indexed_branch(&mut self, i: &mut Instruction) -> Result<()> {
        i.one_of("idx")?;
        i.has("uni");
        let [index, list] = i.operands()?;
        let labels = match self.binding_of(list) {
            Some(Binding::BranchTargets { blocks, fragment }) if fragment == self.fragment => blocks,
            _ => return Err("expected a list of `.branchtargets`".into()),
        };
        self.cases += labels.len();
        ensure!(self.cases <= MOST_CASES, "this function has too many branch targets");
        let cases = (0..).zip(&labels[..]).map(|(number, &label)| (Bits::new(32, number), label)).collect();
        let (value, default) = (self.read(index, Scalar::U32)?, self.code.new_block());
        self.code.terminate(Op::Switch { value, default, cases });
        self.code.enter(default);
        self.code.terminate(Op::Unreachable);
        Ok(())
    }

    /// `exit` and `trap`.
    pub fn stop(&mut self, i: &mut Instruction) -> Result<()> {
        let [] = i.operands()?;
        self.code.call(if i.opcode == "exit" { "llvm.nvvm.exit" } else { "llvm.trap" }, Type::Void, &[]);
        self.code.terminate(Op::Unreachable);
        Ok(())
    }
}
