//! What the pass knows of a function before it builds any graph.

use cranelift_entity::SecondaryMap;
use veriptx_ir::analysis::Cfg;
use veriptx_ir::{Bits, Block, Function, Inst, Module, Type, Value};

use super::operator::{Operands, Operator, WIDTHS};
use crate::analysis::bits::{DemandedBits, Known, KnownBits};
use crate::analysis::promises::makes_promises;
use crate::analysis::uses::Users;

pub(super) struct Survey<'f> {
    pub function: &'f Function,
    module: &'f Module,
    known: &'f KnownBits<'f>,
    demanded: &'f DemandedBits<'f>,
    users: Users,
    /// The block of each instruction, and its index there.
    places: SecondaryMap<Inst, Option<(Block, usize)>>,
}

impl<'f> Survey<'f> {
    pub fn new(
        module: &'f Module,
        function: &'f Function,
        cfg: &Cfg,
        known: &'f KnownBits<'f>,
        demanded: &'f DemandedBits<'f>,
    ) -> Self {
        let mut places = SecondaryMap::new();
        for &block in cfg.reverse_postorder() {
            for (index, &inst) in function[block].insts.iter().enumerate() {
                places[inst] = Some((block, index));
            }
        }
        Self { function, module, known, demanded, users: Users::new(function, cfg), places }
    }

    pub fn place(&self, inst: Inst) -> Option<(Block, usize)> {
        self.places[inst]
    }

    pub fn width(&self, value: Value) -> Option<u32> {
        match *self.function.type_of(value) {
            Type::Int(width) if WIDTHS.contains(&width) => Some(width),
            _ => None,
        }
    }

    /// `None` if it may be undef: the validator forgets all bits where two such values meet.
    pub fn known(&self, value: Value) -> Option<Known> {
        self.known.of(value).pop().filter(|_| !self.may_be_undef(value))
    }

    /// The operation of `inst`, if a graph may look into it.
    pub fn operation(&self, inst: Inst) -> Option<(Operator, Operands<Value>)> {
        let data = &self.function[inst];
        let (operator, operands) = self.width(inst.into()).and_then(|_| Operator::of(&data.op))?;
        let is_plain = |&value: &Value| {
            let constant = self.function.as_constant(value);
            self.width(value).is_some() && constant.is_none_or(|constant| constant.as_int().is_some())
        };
        // Other metadata, such as branch weights, would not fit another operation.
        let has_only_a_location = data.metadata.0.iter().all(|(kind, _)| kind.as_str() == "dbg");
        (operands.iter().all(is_plain)
            && !self.joins_undefs(inst)
            && has_only_a_location
            && !self.known.is_assumption(inst))
        .then_some((operator, operands))
    }

    pub fn may_be_undef(&self, value: Value) -> bool {
        self.known.undefs.may_be(value)
    }

    /// Whether two operands may be undef. They then need not be equal, even if they are one value.
    fn joins_undefs(&self, inst: Inst) -> bool {
        self.function[inst].op.operands().into_iter().filter(|&&it| self.may_be_undef(it)).count() > 1
    }

    /// Whether the validator can follow if `inst` gives way to a value that is there already, or to a constant.
    /// If it may be undef, it has to be matched before it meets another such value, and not with a bare load.
    pub fn may_forward(&self, inst: Inst, with: Option<Value>) -> bool {
        let is_load =
            with.and_then(|with| self.function.definition(with)).is_some_and(|op| op.access().is_some());
        !self.may_be_undef(inst.into())
            || !(is_load || self.users.of(inst).iter().any(|&user| self.joins_undefs(user)))
    }

    /// Whether poison here is impossible, or undefined behaviour.
    pub fn is_never_poison(&self, value: Value) -> bool {
        matches!(value, Value::Const(_))
            || veriptx_verify::rules::is_never_poison(self.module, self.function, value)
    }

    /// Whether it has a flag or an attribute that some values violate.
    pub fn makes_promises(&self, value: Value) -> bool {
        let Some(data) = value.as_inst().map(|inst| &self.function[inst]) else { return false };
        let callee = data.op.as_call().and_then(|call| self.module.functions.get(call.callee.name()?));
        let has_flag = Operator::of(&data.op).is_some_and(|(operator, _)| operator.has_poison_flag())
            && data
                .op
                .operands()
                .last()
                .is_some_and(|&&flag| self.function.as_int(flag).is_some_and(Bits::is_one));
        makes_promises(data) || has_flag || callee.is_some_and(|it| it.attributes.result.range().is_some())
    }

    /// The demanded bits of `inst`, if the others can change without changing the value of any user.
    pub fn sufficient_bits(&self, inst: Inst) -> Option<&Bits> {
        let absorbs = |&user: &Inst| {
            !self.demanded.has_slack(user)
                && !self.makes_promises(user.into())
                && !self.may_be_undef(user.into())
        };
        let is_free = self.demanded.has_slack(inst) && self.users.of(inst).iter().all(absorbs);
        self.demanded.of(inst).first().filter(|_| is_free)
    }
}
