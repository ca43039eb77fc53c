//! Compiles parameters, calls and intrinsics.

use veriptx_ir::intrinsics::{IntegerOp, Intrinsic, Kind, Register};
use veriptx_ir::{AddrSpace, BinaryOp, Bits, Call, Callee, CastOp, Flags, FloatOp, Inst, Op, Type};

use super::compile::{Compiled, Compiler, registers};
use super::values::{Operands, lane};
use super::{Action, Bulk, ClusterRegister, IntegerKind, Manner, Operation, Request, Slot, Special};
use crate::address::{space_of, window};
use crate::numeric;

impl Compiler<'_> {
    pub fn receive_params(&mut self) -> Compiled {
        let function = self.function;
        for param in function.params() {
            let slots = self.value(param)?;
            self.code.params.extend(slots);
        }
        self.extra_arguments = function.signature.variadic.then(|| self.temporary(64));
        self.code.params.extend(self.extra_arguments);

        for (index, param) in function.params().enumerate() {
            let attributes = function.attributes.param(index);
            // All threads share a kernel's `grid_constant` parameters, and its `.param` space.
            // PTX reaches that space by a generic address, which it may cut to 32 bits.
            let is_cut = |inst: Inst| {
                matches!(function[inst].op, Op::Cast { op: CastOp::PtrToInt, value } if value == param)
                    && function[inst].ty == Type::I32
            };
            let is_shared = attributes.text("nvvm.grid_constant").is_some()
                || self.space(param) != AddrSpace::GENERIC
                || (attributes.typed("byval").is_some()
                    && function.is_kernel()
                    && function.insts().any(is_cut));
            if let Some(ty) = attributes.typed("byval").filter(|_| !is_shared) {
                let (pointer, layout) = (self.value(param)?[0], &self.module.layout);
                let copy = self.allocate(
                    layout.alloc_size(ty),
                    attributes.int("align").unwrap_or(1).max(layout.align(ty)),
                );
                let len = self.literal(&Bits::new(64, layout.alloc_size(ty)));
                self.copy_bytes(copy.first, pointer.first, len.first);
                self.copy(&[pointer], &[copy]);
            }
        }
        Ok(())
    }

    fn copy_bytes(&mut self, to: u32, from: u32, len: u32) {
        let manner = Manner::plain(AddrSpace::GENERIC, 1);
        self.emit(Operation::Bulk(Box::new(Bulk {
            to: (to, manner),
            from: Ok((from, manner)),
            len,
            may_overlap: true,
        })));
    }

    pub fn request(&mut self, action: Action, args: &Operands<'_>, results: &[Slot]) -> Compiled {
        let slots: Box<[Slot]> = args.iter().flat_map(|(_, slots)| slots).copied().collect();
        let spaces = args.iter().flat_map(|(ty, slots)| slots.iter().map(|_| ty.address_space())).collect();
        if slots.iter().chain(results).any(|slot| slot.width > 64) {
            return Err("an operand of more than 64 bits here".into());
        }
        self.emit(Operation::Request(Box::new(Request {
            action,
            args: slots,
            spaces,
            results: results.into(),
        })));
        Ok(())
    }

    pub fn call(&mut self, call: &Call, flags: Flags, to: &[Slot]) -> Compiled {
        let function = self.function;
        let args = call
            .args
            .iter()
            .map(|&arg| Ok((function.type_of(arg), self.value(arg)?)))
            .collect::<Compiled<Vec<_>>>()?;
        let callee = match &call.callee {
            Callee::Asm(asm) => {
                return Err(format!(
                    "the inline assembly `{}`",
                    asm.text.trim().chars().take(80).collect::<String>()
                ));
            }
            Callee::Indirect(pointer) => Err(self.register(*pointer)?),
            Callee::Direct(name, row) => {
                if let Some(mnemonic) = veriptx_syntax::ptx::primitive(name) {
                    return self.primitive(mnemonic, &args, to);
                }
                if let Some(row) = row {
                    return self.intrinsic(row, call, flags, &args, to);
                }
                match self.module.functions.get_full(name).filter(|(_, _, callee)| callee.has_body()) {
                    Some((number, ..)) => Ok(number),
                    None => {
                        let action = Action::of_library(name, args.len());
                        return self.request(
                            action.ok_or_else(|| format!("a call to @{name}, which has no body"))?,
                            &args,
                            to,
                        );
                    }
                }
            }
        };
        let (fixed, extra) = args.split_at(call.signature.params.len().min(args.len()));
        let mut passed: Vec<Slot> = fixed.iter().flat_map(|(_, slots)| slots).copied().collect();
        passed.extend(call.signature.variadic.then(|| self.spill(extra)));
        self.emit(Operation::Call(Box::new(super::Call {
            callee,
            args: registers(&passed).into(),
            results: registers(to).into(),
        })));
        Ok(())
    }

    /// Puts the extra arguments of a variadic call on the stack, as NVPTX does.
    fn spill(&mut self, args: &Operands<'_>) -> Slot {
        let ty = Type::tuple(args.iter().map(|(ty, _)| (*ty).clone()).collect());
        let slots: Vec<Slot> = args.iter().flat_map(|(_, slots)| slots).copied().collect();
        let buffer = self.allocate(self.module.layout.alloc_size(&ty), self.module.layout.align(&ty).max(16));
        self.emit(Operation::Store(self.transfer(
            buffer.first,
            Manner::plain(AddrSpace::GENERIC, 1),
            &ty,
            &slots,
        )));
        buffer
    }

    fn special(&mut self, name: &str, to: &[Slot]) -> Compiled {
        let (Some(which), &[to @ Slot { width: ..=64, .. }]) =
            (special_register(&name.replace('_', ".")), to)
        else {
            return Err(format!("the special register %{name}"));
        };
        self.emit(Operation::Special { which, to });
        Ok(())
    }

    fn primitive(&mut self, mnemonic: &str, args: &Operands<'_>, to: &[Slot]) -> Compiled {
        let slots: Vec<Slot> = args.iter().flat_map(|(_, slots)| slots).copied().collect();
        if let Some(name) = mnemonic.strip_prefix("sreg.") {
            return self.special(name, to);
        }
        if let (Some(name), &[to], [(ty, _)]) = (mnemonic.strip_prefix("isspacep."), to, args) {
            let spaces = [
                ("global", AddrSpace::GLOBAL),
                ("shared", AddrSpace::SHARED),
                ("const", AddrSpace::CONSTANT),
                ("local", AddrSpace::LOCAL),
            ];
            let wanted =
                spaces.iter().find(|space| name.split(':').next() == Some(space.0)).map(|space| space.1);
            let start = window(ty.address_space().unwrap_or_default());
            let test = |space| {
                Box::new(move |args: &[u64]| {
                    Some((space_of(args.first()?.wrapping_add(start)) == space).into())
                }) as _
            };
            return self.scalar(wanted.map(test), mnemonic, to, &slots);
        }
        if let Some(functions) = numeric::primitive(mnemonic, slots.len(), to.len()) {
            return functions
                .into_iter()
                .zip(to)
                .try_for_each(|(function, &to)| self.scalar(Some(function), mnemonic, to, &slots));
        }
        let action = Action::of_primitive(mnemonic, slots.len(), to.len());
        self.request(action.ok_or_else(|| format!("the PTX instruction `{mnemonic}`"))?, args, to)
    }

    fn intrinsic(
        &mut self,
        row: &Intrinsic,
        call: &Call,
        flags: Flags,
        args: &Operands<'_>,
        to: &[Slot],
    ) -> Compiled {
        let pointer = |this: &mut Self, index: usize| {
            let align = call.attributes.param(index).int("align").unwrap_or(1);
            Compiled::Ok((
                this.register(call.args[index])?,
                Manner::plain(this.space(call.args[index]), align),
            ))
        };
        match (row.kind, row.name) {
            (Kind::Integer(op), _) => {
                let count = args[0].1.len();
                for index in 0..count {
                    let (value, overflow) = (self.temporary(to[index].width), self.temporary(1));
                    let direct = to.len() == count;
                    self.integer(
                        IntegerKind::Intrinsic(op),
                        Flags::NONE,
                        if direct { to[index] } else { value },
                        &lane(args, index),
                    );
                    if !direct {
                        self.copy(&[to[index], to[count + index]], &[value, overflow]);
                    }
                }
            }
            (Kind::Register(register), _) if register != Register::Other => {
                self.emit(Operation::Special { which: Special::Bounded(register), to: to[0] });
            }
            (_, name) if name.starts_with("nvvm.read.ptx.sreg.") => {
                self.special(&name["nvvm.read.ptx.sreg.".len()..], to)?
            }
            (Kind::Expect, _) => self.copy(to, &args[0].1),
            (Kind::Assume, _) => self.emit(Operation::Assume(args[0].1[0].first)),
            (Kind::Annotation, _) | (_, "sideeffect" | "va_end" | "stacksave" | "stackrestore") => {
                for &to in to {
                    let zero = self.literal(&Bits::zero(to.width));
                    self.copy(&[to], &[zero]);
                }
            }
            (Kind::LifetimeStart | Kind::LifetimeEnd, _) if call.args[0].as_inst().is_none() => {}
            (Kind::LifetimeStart | Kind::LifetimeEnd, _) => {
                let (pointer, Manner { space, .. }) = pointer(self, 0)?;
                self.emit(Operation::Lifetime { pointer, space, starts: row.kind == Kind::LifetimeStart });
            }
            (Kind::Memcpy | Kind::Memmove | Kind::Memset, _) => {
                let from = if row.kind == Kind::Memset {
                    Err(self.register(call.args[1])?)
                } else {
                    Ok(pointer(self, 1)?)
                };
                let (to, len) = (pointer(self, 0)?, self.register(call.args[2])?);
                self.emit(Operation::Bulk(Box::new(Bulk {
                    to,
                    from,
                    len,
                    may_overlap: row.kind == Kind::Memmove,
                })));
            }
            (_, "nvvm.exit") => self.request(Action::Exit, &[], &[])?,
            (_, "trap" | "debugtrap") => self.request(Action::Trap, &[], &[])?,
            (_, "readcyclecounter" | "readsteadycounter") => self.special("clock64", to)?,
            (_, "nvvm.is_explicit_cluster") => self.special("is_explicit_cluster", to)?,
            (_, "is.constant") => self.emit(Operation::Special { which: Special::Fixed(0), to: to[0] }),
            (_, "objectsize") => {
                // The size is unknown, which is 0 or -1 as the second argument asks.
                let wants_least = self.function.as_int(call.args[1]).is_some_and(Bits::is_one);
                let unknown = self.literal(&if wants_least {
                    Bits::zero(to[0].width)
                } else {
                    Bits::ones(to[0].width)
                });
                self.copy(to, &[unknown]);
            }
            (_, "ptrmask") => {
                for (index, &to) in to.iter().enumerate() {
                    let mask =
                        self.compute(IntegerKind::Cast(CastOp::SExt), to.width, &lane(&args[1..], index));
                    self.integer(
                        IntegerKind::Binary(BinaryOp::And),
                        Flags::NONE,
                        to,
                        &[args[0].1[index], mask],
                    );
                }
            }
            (_, "va_start") => {
                let ((list, manner), extra) =
                    (pointer(self, 0)?, self.extra_arguments.ok_or("`va_start` with no `...`")?);
                self.emit(Operation::Store(self.transfer(list, manner, &Type::I64, &[extra])));
            }
            (_, "va_copy") => {
                let (to, from, len) =
                    (pointer(self, 0)?.0, pointer(self, 1)?.0, self.literal(&Bits::new(64, 8)));
                self.copy_bytes(to, from, len.first);
            }
            (_, name) if name.starts_with("vector.reduce.") => {
                self.reduce(&name["vector.reduce.".len()..], flags, args, to)?
            }
            (_, name @ ("scmp" | "ucmp")) => {
                use veriptx_ir::IntPredicate::*;
                for (index, &to) in to.iter().enumerate() {
                    let sides = if name == "scmp" { [Sgt, Slt] } else { [Ugt, Ult] }.map(|predicate| {
                        let holds = self.compute(IntegerKind::Compare(predicate), 1, &lane(args, index));
                        self.compute(IntegerKind::Cast(CastOp::ZExt), to.width, &[holds])
                    });
                    self.integer(IntegerKind::Binary(BinaryOp::Sub), Flags::NONE, to, &sides);
                }
            }
            (_, name @ ("fptosi.sat" | "fptoui.sat")) if to.iter().any(|to| to.width > 64) => {
                for (&from, &to) in args[0].1.iter().zip(to) {
                    self.float_to_wide(name == "fptosi.sat", true, from, args[0].0, to)?;
                }
            }
            (Kind::Pure, name) if !args.is_empty() => {
                for (index, &to) in to.iter().enumerate() {
                    let form = self.form(flags, args[0].0, &call.signature.result);
                    let function = numeric::intrinsic(name, form).or_else(|| conversion(row));
                    self.scalar(function, name, to, &lane(args, index))?;
                }
            }
            (_, name) => return Err(format!("the intrinsic `llvm.{name}`")),
        }
        Ok(())
    }

    /// Folds all the lanes of the arguments, in order.
    fn reduce(&mut self, name: &str, flags: Flags, args: &Operands<'_>, to: &[Slot]) -> Compiled {
        let lanes: Vec<Slot> = args.iter().flat_map(|(_, slots)| slots).copied().collect();
        let (&[to], Some((&first, rest))) = (to, lanes.split_first()) else {
            return Err(format!("this `{name}` reduction"));
        };
        if lanes.iter().any(|lane| lane.width != to.width) {
            return Err(format!("this `{name}` reduction"));
        }
        self.copy(&[to], &[first]);
        let extremes = [
            ("smin", IntegerOp::SMin),
            ("smax", IntegerOp::SMax),
            ("umin", IntegerOp::UMin),
            ("umax", IntegerOp::UMax),
        ];
        for &lane in rest {
            let form = self.form(flags, args[0].0, args[0].0);
            let extreme = extremes.iter().find(|it| it.0 == name).map(|it| IntegerKind::Intrinsic(it.1));
            match (
                BinaryOp::from_keyword(name).map(IntegerKind::Binary).or(extreme),
                FloatOp::from_keyword(name),
            ) {
                (Some(kind), _) => self.integer(kind, Flags::NONE, to, &[to, lane]),
                (_, Some(op)) => self.scalar(
                    numeric::instruction(&Op::FloatBinary { op, lhs: (), rhs: () }, form),
                    name,
                    to,
                    &[to, lane],
                )?,
                _ => self.scalar(
                    numeric::intrinsic(
                        &format!("{}{}", &name[1..], if name.len() == 4 { "num" } else { "" }),
                        form,
                    ),
                    name,
                    to,
                    &[to, lane],
                )?,
            }
        }
        Ok(())
    }
}

/// An intrinsic that is one `cvt`.
fn conversion(row: &Intrinsic) -> Option<numeric::Scalar> {
    let mnemonic = row.ptx?.strip_suffix(" $0, $1;").filter(|it| it.starts_with("cvt."))?;
    numeric::primitive(mnemonic, 1, 1)?.pop()
}

/// The registers that the intrinsic table knows nothing of. There is one multiprocessor.
fn special_register(name: &str) -> Option<Special> {
    let axis = || name.strip_suffix(['x', 'y', 'z']).map(|_| name.as_bytes()[name.len() - 1] - b'x');
    let along = |register| Some(Special::Cluster(register, Some(axis()?)));
    Some(match name {
        "lanemask.lt" => Special::LaneMask([true, false, false]),
        "lanemask.le" => Special::LaneMask([true, true, false]),
        "lanemask.eq" => Special::LaneMask([false, true, false]),
        "lanemask.ge" => Special::LaneMask([false, true, true]),
        "lanemask.gt" => Special::LaneMask([false, false, true]),
        "warpid" => Special::WarpId,
        "nwarpid" => Special::Fixed(64),
        "dynamic.smem.size" => Special::DynamicSharedSize,
        "clock" | "clock64" | "globaltimer" | "globaltimer.lo" => Special::Clock,
        "cluster.ctarank" => Special::Cluster(ClusterRegister::Rank, None),
        "cluster.nctarank" => Special::Cluster(ClusterRegister::Size, None),
        "is.explicit.cluster" => Special::Cluster(ClusterRegister::IsExplicit, None),
        "smid" | "clock.hi" | "globaltimer.hi" => Special::Fixed(0),
        "nsmid" | "gridid" => Special::Fixed(1),
        "reserved.smem.offset.begin" | "reserved.smem.offset.0" | "reserved.smem.offset.1" => {
            Special::ReservedShared
        }
        _ if name.starts_with("envreg") || name.starts_with("pm") => Special::Fixed(0),
        _ if name.starts_with("cluster.ctaid.") => along(ClusterRegister::Rank)?,
        _ if name.starts_with("cluster.nctaid.") => along(ClusterRegister::Size)?,
        _ if name.starts_with("clusterid.") => along(ClusterRegister::Index)?,
        _ if name.starts_with("nclusterid.") => along(ClusterRegister::Count)?,
        _ => return None,
    })
}
