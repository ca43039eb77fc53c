//! Keeps what the registers and the loads stand for, until printing gives them their names and their lines.

use rustc_hash::FxHashMap;
use veriptx_ir::{Block, Inst};
use veriptx_verify::certificate::lowering::{Certificate, Holding, Spelling};

use super::copies::Names;
use super::{Code, Instruction, Operand, Role};

#[derive(Default)]
pub struct Claims {
    pub certificate: Certificate,
    /// Of the operation in hand, if that is on floats.
    pub spelling: Option<Spelling>,
    /// What each operation was started for. The first, which receives the parameters, is left out.
    pub(super) operations: Vec<Inst>,
    /// With the width of the value.
    holdings: FxHashMap<Operand, (Holding, u32)>,
    phis: Vec<(Block, Operand, Holding)>,
}

fn name(register: Operand) -> String {
    register.to_string().split_off(1)
}

impl Claims {
    /// Of all that one register holds, the widest says most.
    pub fn hold(&mut self, register: Operand, holding: Holding, width: u32) {
        if register.known().is_none() {
            let known = self.holdings.entry(register).or_insert((holding, width));
            *known = if known.1 < width { (holding, width) } else { *known };
        }
    }

    pub fn receive(&mut self, block: Block, inbox: Operand, holding: Holding) {
        self.phis.push((block, inbox, holding));
    }

    pub fn label(&mut self, position: usize, block: Block) {
        self.certificate.labels.insert(Code::block_label(position).to_string(), block);
    }

    /// The operation in hand copies or fills so many bytes at a time.
    pub fn step(&mut self, bytes: u64) {
        self.certificate.steps.extend(self.operations.last().map(|&inst| (inst, bytes)));
    }

    pub(super) fn spell(&mut self, opcode: &str) {
        if let Some(Spelling { opcodes, .. }) = &mut self.spelling
            && !opcodes.iter().any(|it| it == opcode)
        {
            opcodes.push(opcode.into());
        }
    }

    pub(super) fn name_phis(&mut self, names: &Names) {
        for (block, inbox, holding) in self.phis.drain(..) {
            self.certificate.phis.entry(block).or_default().push((name(names.of(inbox)), holding));
        }
    }

    /// `instruction` ends on `line`.
    pub(super) fn place(&mut self, instruction: &Instruction, line: u32) {
        if !instruction.parts.is_empty() {
            let read = |&(operation, size): &(usize, u64)| {
                Some((*self.operations.get(operation.checked_sub(1)?)?, size))
            };
            let reads: Option<_> = instruction.parts.iter().map(read).collect();
            self.certificate.reads.extend(reads.map(|reads| (line, reads)));
        } else if !matches!(instruction.role, Role::Copy) {
            for (own, &register) in instruction.results.iter().zip(&instruction.writes) {
                if let Some(&(holding, _)) = self.holdings.get(own) {
                    self.certificate.results.entry(line).or_default().push((name(register), holding));
                }
            }
        }
    }
}
