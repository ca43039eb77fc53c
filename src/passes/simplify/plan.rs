//! A rewrite that is chosen but has no instructions yet, since the analyses borrow the function.

use veriptx_ir::{Bits, Constant, Function, Inst, InstData, Type, Value};
use veriptx_verify::Hints;

use super::explain::Explanation;
use super::number::Number;
use super::operator::{Operands, Operator};
use crate::rewrite::{Edit, Rewrite};

pub(super) struct Plan {
    pub root: Inst,
    /// The new operations, each after its operands.
    pub steps: Vec<Planned>,
    /// If this is a step, it is the last.
    pub result: Source,
    pub erased: Vec<Inst>,
    /// The bits of the root that stay as they are, if not all do.
    pub mask: Option<Bits>,
    pub saving: u32,
    pub explanation: Explanation,
}

pub(super) struct Planned {
    pub operator: Operator,
    pub width: u32,
    pub operands: Operands<Source>,
    /// An erased instruction with the same value, where the validator can cut the proof in two.
    pub stands_for: Option<Inst>,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    Value(Value),
    Constant(Number),
    Planned(usize),
}

impl Source {
    fn value(self, function: &mut Function, built: &[Inst]) -> Value {
        match self {
            Self::Value(value) => value,
            Self::Constant(number) => function.constant(Constant::int(number.bits())),
            Self::Planned(index) => built[index].into(),
        }
    }
}

impl Plan {
    pub fn into_rewrite(
        self,
        function: &mut Function,
        hints: &mut Hints,
        wants_remark: bool,
    ) -> Option<Rewrite> {
        let (root, mut built, mut last) = (self.root, Vec::new(), None);
        for (index, step) in self.steps.iter().enumerate() {
            let operands = step.operands.iter().map(|source| source.value(function, &built)).collect();
            let mut data =
                InstData::new(step.operator.build(function, step.width, operands)?, Type::Int(step.width));
            if index + 1 == self.steps.len() {
                last = Some(data);
                break;
            }
            // The root has no metadata but its place in the program.
            (data.metadata, data.line) = (function[root].metadata.clone(), function[root].line);
            let inst = function.create_inst(data);
            if let Some(old) = step.stands_for {
                hints.stands_for(inst, old);
            }
            built.push(inst);
        }
        let mut edits = vec![match last {
            Some(data) => Edit::Redefine { inst: root, as_data: Box::new(data) },
            None => Edit::Replace { inst: root, with: self.result.value(function, &built) },
        }];
        edits.extend(built.iter().map(|&inst| Edit::Insert { inst, before: root }));
        edits.extend(self.erased.iter().copied().map(Edit::Erase));

        let mut rewrite = Rewrite::new(self.explanation.credited(), edits);
        rewrite.remark = wants_remark.then(|| self.remark());
        rewrite.counters.push(("NumSimplified", 1));
        if let Some(mask) = self.mask {
            hints.agree_on_bits(root, vec![mask]);
        }
        Some(rewrite)
    }

    fn remark(&self) -> String {
        let (old, new, saving) = (self.erased.len() + 1, self.steps.len(), f64::from(self.saving) / 10.0);
        let bits =
            self.mask.as_ref().map_or(String::new(), |mask| format!(" in the demanded bits {mask:#X}"));
        let plural = if old == 1 { "" } else { "s" };
        format!(
            "{new} for {old} instruction{plural}{bits}, cheaper by {saving}, by {}",
            self.explanation.chain()
        )
    }
}
