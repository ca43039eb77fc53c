//! Intrinsics. Most have their PTX in the table; the rest are selected here, by kind or by name.

use veriptx_ir::intrinsics::generated::as_list;
use veriptx_ir::intrinsics::texture::Texture;
use veriptx_ir::intrinsics::{IntegerOp, Intrinsic, Kind};
use veriptx_ir::{
    Access, AtomicOp, Atomicity, BinaryOp, Call, Flags, Inst, Ordering, Scope, Symbol, Type, Value,
};

use super::asm::expand;
use super::operation::Typed;
use super::{Selector, no_lanes};
use crate::ptx::code::{Class, Code, List, Operand, Sign};
use crate::ptx::error::{Problem, Result, unsupported};
use crate::ptx::lower::{Address, Float, Lanes, Space};
use crate::ptx::needs::Needs;

impl Selector<'_> {
    pub(super) fn intrinsic(
        &mut self,
        inst: Inst,
        name: &Symbol,
        row: &Intrinsic,
        call: &Call,
    ) -> Result<Lanes> {
        if let Some(answer) = self.known_space_test(row.name, call) {
            return Ok([Operand::truth(answer)].into());
        }
        if let Some(handle) = self.reference_handle(row, call)? {
            return Ok(handle);
        }
        if row.is_generated {
            return self.generated_intrinsic(name, row, call);
        }
        if let Some(template) = row.ptx {
            self.check_target(template, &format!("`{name}`"))?;
            let args = call.args.iter().map(|&arg| self.native_operand(arg)).collect::<Result<Vec<_>>>()?;
            return self.fill(template, row.kind, &call.signature.result, &args);
        }
        if let Some(texture) = Texture::named(name, &call.signature) {
            return self.texture_operation(&texture, call);
        }
        if let Some((pointer, access)) = call.as_uniform_load(self.layout, self.function) {
            return self.uniform_load(&call.signature.result, pointer, &access);
        }
        let lanes = match (row.kind, &call.args[..]) {
            (Kind::Assume | Kind::Annotation | Kind::LifetimeStart | Kind::LifetimeEnd, _) => {
                Some(Lanes::new())
            }
            (Kind::Expect, &[value, ..]) => Some(self.lanes(value)?),
            (Kind::Memset | Kind::Memcpy | Kind::Memmove, _) => {
                Some(self.transfer(inst, row.kind, call).map(no_lanes)?)
            }
            (Kind::Collective | Kind::CollectiveLoad | Kind::CollectiveStore, _) => {
                self.matrix_operation(name, call)?
            }
            (Kind::Integer(op), _) => self.integer_intrinsic(op, call)?,
            (Kind::Pure, _) => self.pure_intrinsic(row.name, call, self.function[inst].flags)?,
            _ if row.name == "nvvm.atomic.*" => self.scoped_atomic(name, call)?,
            _ => self.other_intrinsic(row.name, call)?,
        };
        lanes.ok_or_else(|| Problem::Intrinsic(name.clone()))
    }

    /// The whole body is checked in the end. This blames the right line, and calls the instruction by the user's name.
    pub(super) fn check_target(&self, text: &str, culprit: &str) -> Result<()> {
        Needs::new(self.options).add(text, Some(culprit))
    }

    fn generated_intrinsic(&mut self, name: &str, row: &Intrinsic, call: &Call) -> Result<Lanes> {
        let Some(instance) = row.instantiate(self.layout, self.function, call) else {
            return unsupported(format!("`{name}` with these constants"));
        };
        self.check_target(&instance.template, &format!("`{name}`"))?;
        let mut args = Vec::new();
        for value in instance.inputs {
            let operands = match as_list(self.function.type_of(value)) {
                Some(_) => self.lanes(value)?,
                None => [self.native_operand(value)?].into(),
            };
            args.extend(operands.into_iter().map(|operand| self.code.in_register(operand)));
        }
        let ty = &call.signature.result;
        let registers =
            as_list(ty).map_or_else(|| ty.clone(), |(lane, len)| Type::array(len as u64, lane.clone()));
        self.fill(&instance.template, row.kind, &registers, &args)
    }

    /// The answer of `isspacep`, if the pointer's space is known.
    fn known_space_test(&self, name: &str, call: &Call) -> Option<bool> {
        let tested = match name.strip_prefix("nvvm.isspacep.")? {
            "global" => Space::Global,
            "shared" => Space::Shared,
            "local" => Space::Local,
            "const" => Space::Const,
            _ => return None,
        };
        match self.common_space(*call.args.first()?)? {
            // These have windows inside others.
            Space::Generic | Space::Cluster | Space::Param | Space::Const => None,
            space => Some(space == tested),
        }
    }

    /// A value as NVVM's instructions take it: in a register of just its size, a short vector packed.
    pub(super) fn native_operand(&mut self, value: Value) -> Result<Operand> {
        let Typed { ty, lanes } = self.typed(value)?;
        if ty.is_aggregate() || lanes.is_empty() {
            return unsupported("an aggregate argument of an intrinsic");
        }
        let shape = self.shape(ty);
        let operand = self.code.join(shape, &lanes, Class::fitting(shape.bits()));
        Ok(match ty {
            Type::Int(32..) => operand,
            Type::Float(_) => self.code.float_operand(operand),
            _ => self.code.in_register(operand),
        })
    }

    /// The registers for an instruction to write a result of type `ty` to.
    pub(super) fn native_results(&mut self, ty: &Type) -> Vec<Operand> {
        let leaves = self.layout.leaves(ty);
        leaves.iter().map(|(_, leaf)| self.code.register(Class::fitting(self.shape(leaf).bits()))).collect()
    }

    pub(super) fn native_lanes(&mut self, ty: &Type, results: &[Operand]) -> Lanes {
        let leaves = self.layout.leaves(ty);
        leaves
            .iter()
            .zip(results)
            .flat_map(|((_, leaf), &result)| self.code.split(self.shape(leaf), result))
            .collect()
    }

    pub(super) fn fill(&mut self, template: &str, kind: Kind, ty: &Type, args: &[Operand]) -> Result<Lanes> {
        let mut results = self.native_results(ty);
        let text = expand(template, &[&results[..], args].concat(), 0)?;
        match (kind, &mut results[..]) {
            (Kind::Pure | Kind::Integer(_) | Kind::Register(_), [result]) => {
                let write = |code: &mut Code| {
                    code.value(text, &[*result], args);
                    *result
                };
                *result = self.code.remembered(format!("{template} {}", List(args)), write);
            }
            (Kind::Pure | Kind::Integer(_), _) => self.code.value(text, &results, args),
            _ => self.code.effect(text, &results, args),
        }
        Ok(self.native_lanes(ty, &results))
    }

    fn integer_intrinsic(&mut self, op: IntegerOp, call: &Call) -> Result<Option<Lanes>> {
        let args = self.all_typed(&call.args)?;
        let Some(first) = args.first() else { return Ok(None) };
        let width = self.shape(first.ty).width;
        let lane = |index| self.code.integer_intrinsic(op, width, &column(&args, index));
        let results: Option<Vec<_>> = (0..first.lanes.len()).map(lane).collect();
        Ok(results.map(|results| {
            results
                .iter()
                .map(|result| result.0)
                .chain(results.iter().filter_map(|result| result.1))
                .collect()
        }))
    }

    fn pure_intrinsic(&mut self, name: &str, call: &Call, flags: Flags) -> Result<Option<Lanes>> {
        let (args, ty) = (self.all_typed(&call.args)?, &call.signature.result);
        let is_plain = |ty: &Type| !ty.is_aggregate() && ty.lane_count() > 0;
        if args.is_empty() || !is_plain(ty) || !args.iter().all(|arg| is_plain(arg.ty)) {
            return Ok(None);
        }
        let (from, to) = (self.shape(args[0].ty), self.shape(ty));
        let sign = if name == "ucmp" { Sign::Unsigned } else { Sign::Signed };
        Ok(Some(match (name, &args[..]) {
            ("scmp" | "ucmp", [a, b]) if a.ty == b.ty && a.ty.int_width().is_some() => {
                self.lanewise(ty, |code, i| {
                    let [greater, less] = [(b, a), (a, b)].map(|(low, high)| {
                        let is_less = code.is_less(sign, from.width, low.lane(i), high.lane(i));
                        code.resize(is_less, to.class)
                    });
                    code.binary(BinaryOp::Sub, to.width, greater, less)
                })
            }
            _ => {
                let Some(float) = Float::of(ty) else { return Ok(None) };
                let lanes: Vec<_> = args.iter().map(|arg| &arg.lanes[..]).collect();
                if let Some(packed) = self.code.packed_intrinsic(name, float, &lanes) {
                    return Ok(Some(packed));
                }
                let lane = |index| self.code.float_intrinsic(name, flags, float, &column(&args, index));
                return Ok((0..to.lanes as usize).map(lane).collect());
            }
        }))
    }

    /// `llvm.nvvm.atomic.add.gen.i.cta` and its kin, which are CUDA's `atomicAdd_block` and `atomicAdd_system`.
    fn scoped_atomic(&mut self, name: &str, call: &Call) -> Result<Option<Lanes>> {
        let words: Vec<_> = name.split('.').collect();
        let (op, kind, scope) = match words[..] {
            [_, _, _, op, "gen", kind, "cta", ..] => (op, kind, Scope::Block),
            [_, _, _, op, "gen", kind, "sys", ..] => (op, kind, Scope::System),
            _ => return Ok(None),
        };
        let ty = &call.signature.result;
        let is_scalar = if kind == "f" { matches!(ty, Type::Float(_)) } else { matches!(ty, Type::Int(_)) };
        if !is_scalar || call.signature.params.iter().skip(1).any(|param| param != ty) {
            return Ok(None);
        }
        let atomic = Some(Atomicity { ordering: Ordering::Relaxed, scope });
        let access = Access { atomic, ..Access::plain(self.layout.align(ty)) };
        let op = match (op, kind, &call.args[..]) {
            ("cas", "i", &[pointer, expected, new]) => {
                let result = self.compare_exchange(pointer, [expected, new], &access, Ordering::Relaxed)?;
                return Ok(Some([result[0]].into()));
            }
            ("add", "f", _) => Some(AtomicOp::FAdd),
            ("exch", "i", _) => Some(AtomicOp::Xchg),
            ("inc", "i", _) => Some(AtomicOp::UIncWrap),
            ("dec", "i", _) => Some(AtomicOp::UDecWrap),
            ("add" | "and" | "or" | "xor" | "min" | "max", "i", _) => AtomicOp::from_keyword(op),
            _ => None,
        };
        match (op, &call.args[..]) {
            (Some(op), &[pointer, value]) => self.update(op, pointer, value, &access).map(Some),
            _ => Ok(None),
        }
    }

    fn other_intrinsic(&mut self, name: &str, call: &Call) -> Result<Option<Lanes>> {
        let ty = &call.signature.result;
        Ok(Some(match (name, &call.args[..]) {
            ("sideeffect", _) => Lanes::new(),
            ("ptrmask", &[pointer, mask]) if self.shape_of(pointer) == self.shape_of(mask) => {
                let (pointer, mask) = (self.scalar(pointer)?, self.scalar(mask)?);
                [self.code.and(pointer, mask)].into()
            }
            ("stacksave", []) => {
                let top = self.code.register(Class::B64);
                self.code.effect(format!("stacksave.u64 {top};"), &[top], &[]);
                self.pointer_value(&Address::new(Space::Local, top, 1), ty)
            }
            ("stackrestore", &[saved]) => {
                let top = self.pointer_in(saved, Space::Local)?;
                let top = self.code.resize(top, Class::B64);
                let top = self.code.in_register(top);
                self.code.effect(format!("stackrestore.u64 {top};"), &[], &[top]);
                Lanes::new()
            }
            _ => return Ok(None),
        }))
    }
}

/// One lane of each argument.
fn column(args: &[Typed], index: usize) -> Lanes {
    args.iter().map(|arg| arg.lane(index)).collect()
}
