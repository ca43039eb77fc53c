//! The calling convention, and the intrinsics.
//!
//! An argument, a result or an operand of an event is a string of bits, as wide as its variable in `.param`. The
//! source's has pieces only where the convention says what the bits are.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::smallvec;
use veriptx_ir::analysis::ModuleEffects;
use veriptx_ir::intrinsics::{IntegerOp, Intrinsic, Kind};
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{AddrSpace, Attributes, BinaryOp, Call, Callee, Inst, Symbol, Type, Value};
use veriptx_syntax::ptx;

use super::accesses::Manner;
use super::{Action, Event, Tracer, unmodelled};
use crate::Failure;
use crate::rules::interface::ptx::headers::{is_scalar, passing_in_ir, passing_in_ptx};
use crate::rules::lower::data::{Data, Lane, Lanes};
use crate::rules::lower::frame::MAX_PARAM_BYTES;
use crate::term::{Name, Term};
use crate::verdict::Outcome;

/// How a value is passed.
#[derive(Clone, Copy)]
struct Slot {
    width: u64,
    /// How a narrower integer fills it, if that is promised.
    extension: Option<Sign>,
}

impl<'a> Tracer<'a> {
    fn slot<'s>(&self, ty: &Type, sets: impl IntoIterator<Item = &'s Attributes>, of_kernel: bool) -> Slot {
        let layout = &self.module.layout;
        let width = match ty {
            Type::Void => 0,
            _ if !self.is_source() => 8 * layout.store_size(ty),
            _ if is_scalar(ty) => {
                self.width_of(ty).next_power_of_two().max(if of_kernel { 8 } else { 32 }).into()
            }
            _ => 8 * layout.alloc_size(ty).max(1),
        };
        let extension = sets.into_iter().filter(|_| matches!(ty, Type::Int(..=64))).find_map(|set| {
            [("signext", Sign::Signed), ("zeroext", Sign::Unsigned)]
                .into_iter()
                .find(|it| set.has(it.0))
                .map(|it| it.1)
        });
        Slot { width, extension }
    }

    fn filled(&self, slot: Slot, ty: &Type, lanes: &[Lane]) -> Data {
        let mut data = self.encode(ty, lanes);
        (data.width, data.extension) = (slot.width, slot.extension);
        data
    }

    /// What arrives in a slot. Every bit has a piece, since each read of it must give the same.
    fn arriving(&self, slot: Slot, ty: &Type) -> Data {
        let t = self.t;
        if !self.is_source() || slot.width == 0 {
            return Data::unknown(t, slot.width, 64);
        }
        let lanes: Lanes =
            ty.lane_types().iter().map(|lane| Lane::of(t.unknown(self.width_of(lane)))).collect();
        let mut data = Data::unknown(t, slot.width, 64);
        let extended = slot
            .extension
            .map(|sign| Data::of(t, Lane::of(t.resize(sign, lanes[0].bits, slot.width as u32))));
        for (start, lane) in extended.unwrap_or_else(|| self.encode(ty, &lanes)).pieces() {
            data.overwrite(t, start, &Data::of(t, lane));
        }
        data
    }

    pub(super) fn receive_in_source(&mut self) -> Outcome {
        let (function, frame) = (self.function, self.world.frame);
        if function.signature.variadic {
            return unmodelled("a variadic kernel");
        }
        for (index, (ty, param)) in function.signature.params.iter().zip(function.params()).enumerate() {
            let attributes = function.attributes.param(index);
            let (data, mut lanes) = match frame.source.get(&param) {
                Some(&address) => {
                    (Data::default(), smallvec![Lane::of(self.cast_pointer(address, AddrSpace::GENERIC, ty))])
                }
                None => {
                    let data = self.arriving(self.slot(ty, [attributes], function.is_kernel()), ty);
                    let lanes = self.decode(ty, &data);
                    (data, lanes)
                }
            };
            self.poison_broken(attributes, &mut lanes);
            self.trace.values.extend(lanes.iter().map(|lane| lane.bits));
            self.trace.params.push(data);
            self.params.push(lanes);
        }
        for &(param, arrival) in &frame.copies {
            let (data, to) =
                (self.read(arrival.place(), arrival.size, 32, Manner::Copy), self.place(param, 1)?);
            self.write(to, data, Manner::Copy);
        }
        Ok(())
    }

    pub(super) fn receive_in_target(&mut self, passed: &[Data]) -> Outcome {
        let (t, function) = (self.t, self.function);
        if passed.len() != function.signature.params.len() {
            return Err(Failure::unknown("the number of parameters differs"));
        }
        for (index, (param, data)) in function.params().zip(passed).enumerate() {
            let array = function.attributes.param(index).typed("byval");
            let width = 8 * self.module.layout.store_size(array.unwrap_or(function.type_of(param)));
            let is_array = !is_scalar(&self.world.functions[0].signature.params[index]);
            self.params.push(match (self.world.frame.target.get(&param), array) {
                (Some(&address), _) => smallvec![Lane::of(address)],
                _ if width != data.width || is_array != array.is_some() => {
                    return Err(Failure::unknown(format!("parameter {index} is passed in another way")));
                }
                (_, Some(_)) => smallvec![Lane::of(t.unknown(64))],
                (_, None) => {
                    self.decode(function.type_of(param), data).iter().map(|it| Lane::of(it.bits)).collect()
                }
            });
            self.arrays.extend((array.is_some() && data.width > 0).then(|| (param, data.clone())));
        }
        Ok(())
    }

    pub(super) fn result(&mut self, value: Value) -> Outcome<Data> {
        let (ty, lanes) = (self.function.type_of(value), self.operand(value)?);
        Ok(self.filled(self.slot(ty, [&self.function.attributes.result], false), ty, &lanes))
    }

    /// Gives the reply, which `reply` makes of new unknowns.
    pub(super) fn event(&mut self, mut event: Event, reply: impl FnOnce(&Self) -> Data) -> Data {
        let t = self.t;
        // For guessing, a reply is what lies at some address that the event's name and operands make.
        let firsts = event.operands.iter().filter_map(|it| Some(it.pieces().next()?.1.bits));
        let mix = |sum, bits| {
            let low = t.resize(Sign::Unsigned, t.extract(bits, 0, t.width(bits).min(8)), 64);
            t.binary(BinaryOp::Mul, t.add(sum, low), t.int(64, 257))
        };
        let seed = t.int(64, FxBuildHasher.hash_one(&event.name));
        let address = firsts.chain(event.place.map(|it| it.address.bits)).fold(seed, mix);
        event.reply = reply(self);
        let reply = event.reply.clone();
        self.note_read(address, &reply);
        self.act(Action::Event(event));
        reply
    }

    pub(super) fn call(&mut self, inst: Inst, call: &'a Call) -> Outcome<Lanes> {
        let callee = match &call.callee {
            Callee::Direct(name, Some(row)) => return self.intrinsic(inst, name, row, call),
            Callee::Direct(name, None) if name.starts_with("llvm.") => return unmodelled(name),
            Callee::Asm(_) => return unmodelled("this inline asm"),
            Callee::Direct(name, None) => Lane::of(self.address_of(name, &Type::PTR)?),
            Callee::Indirect(pointer) => self.scalar(*pointer)?,
        };
        let mut operands = vec![Data::of(self.t, callee)];
        for (index, &arg) in call.args.iter().enumerate() {
            let sets: Vec<_> = ModuleEffects::param_attributes(self.module, call, index).collect();
            operands.push(match sets.iter().find_map(|set| set.typed("byval")) {
                Some(ty) => self.pointee(arg, ty, call.attributes.param(index).int("align"))?,
                None => {
                    let (ty, lanes) = (self.function.type_of(arg), self.operand(arg)?);
                    self.filled(self.slot(ty, sets, false), ty, &lanes)
                }
            });
        }
        let declared = call.callee.name().and_then(|name| self.module.functions.get(name));
        let declared = declared.filter(|it| it.signature == call.signature).map(|it| &it.attributes.result);
        let ty = &call.signature.result;
        let slot = self.slot(ty, declared.into_iter().chain([&call.attributes.result]), false);
        let passing = match call.callee {
            _ if self.is_source() => {
                passing_in_ir(&self.module.layout, &call.signature, &call.attributes, false)
            }
            Callee::Indirect(_) => passing_in_ptx(&call.signature, &call.attributes),
            _ => Vec::new(),
        };
        // The callee may write to its parameters.
        call.args.iter().for_each(|arg| _ = self.arrays.remove(arg));
        let event = Event { name: "call".into(), operands, passing, ..Event::default() };
        let reply = self.event(event, |this| this.arriving(slot, ty));
        Ok(self.decode(ty, &reply))
    }

    /// What a `byval` argument passes.
    fn pointee(&mut self, pointer: Value, ty: &Type, align: Option<u64>) -> Outcome<Data> {
        let (t, size) = (self.t, self.module.layout.alloc_size(ty));
        if size > MAX_PARAM_BYTES {
            return unmodelled("an argument of more than 64 KiB");
        }
        let mut data = match self.array_at(pointer) {
            Some((array, start)) => self.array(array, start, 8 * size)?.part(t, start, 8 * size),
            None => {
                let place = self.place(pointer, align.unwrap_or(1))?;
                self.read(place, size, 32, Manner::Plain)
            }
        };
        data.width = data.width.max(8);
        Ok(data)
    }

    fn intrinsic(&mut self, inst: Inst, name: &Symbol, row: &Intrinsic, call: &'a Call) -> Outcome<Lanes> {
        let (t, data) = (self.t, &self.function[inst]);
        let args = self.operands(&call.args)?;
        Ok(match (row.kind, row.name) {
            // A count has few bits. Saying so spares a query its long definition.
            (Kind::Integer(op @ (IntegerOp::Ctlz | IntegerOp::Cttz | IntegerOp::Ctpop)), _) => {
                let width = self.width_of(&data.ty);
                let short = |it: Lane| {
                    it.map(t.resize(Sign::Unsigned, t.extract(it.bits, 0, width.ilog2() + 1), width))
                };
                self.integer_intrinsic(op, &args).into_iter().map(short).collect()
            }
            (Kind::Integer(op), _) => self.integer_intrinsic(op, &args),
            (Kind::Register(register), _) => {
                let any = t.apply(Name::Model(row.name), self.width_of(&data.ty), &[]);
                smallvec![Lane::of(
                    register.bounds_in(self.world.functions[0]).map_or(any, |it| t.within(any, it))
                )]
            }
            (Kind::Expect, _) => args[0].clone(),
            (Kind::Assume, _) => {
                self.require(args[0][0].bits);
                Lanes::new()
            }
            (Kind::LifetimeStart | Kind::LifetimeEnd, _) => {
                self.poison_since = self.trace.steps.len();
                Lanes::new()
            }
            (Kind::Annotation, _) | (_, "sideeffect") => Lanes::new(),
            (Kind::Memset | Kind::Memcpy | Kind::Memmove, _) => {
                self.bulk(inst, row.kind, call).map(|()| Lanes::new())?
            }
            (_, "ptrmask") if self.width_of(&data.ty) == t.width(args[1][0].bits) => {
                self.lanewise(&args, |this, x| this.binary(BinaryOp::And, data.flags, x[0], x[1]))
            }
            // What is saved, and all that may be restored, is an address on the stack.
            (_, "stacksave" | "stackrestore") => {
                let result = self.observed(name, row.kind, call, &args)?;
                args.iter()
                    .flatten()
                    .chain(&result)
                    .for_each(|it| self.note_within(it.bits, AddrSpace::LOCAL));
                result
            }
            (Kind::Pure, _) => match ptx::primitive(name) {
                Some(mnemonic) => smallvec![self.primitive(mnemonic, call, &args)?],
                None => self.pure(row.name, inst, &args)?,
            },
            _ => match ptx::primitive(name) {
                // These registers stay the same while a kernel runs.
                Some(mnemonic) if mnemonic.starts_with("sreg.reserved_smem_offset") => {
                    smallvec![self.primitive(mnemonic, call, &args)?]
                }
                _ => self.observed(name, row.kind, call, &args)?,
            },
        })
    }

    fn primitive(&mut self, mnemonic: &str, call: &Call, args: &[Lanes]) -> Outcome<Lane> {
        let (t, lanes) = (self.t, args.iter().flatten());
        if !matches!(call.signature.result, Type::Int(_)) {
            return unmodelled(mnemonic);
        }
        let spaces = [
            ("global", AddrSpace::GLOBAL),
            ("shared", AddrSpace::SHARED),
            ("local", AddrSpace::LOCAL),
            ("const", AddrSpace::CONSTANT),
        ];
        let tested =
            spaces.into_iter().find(|it| mnemonic.strip_prefix("isspacep.") == Some(it.0)).map(|it| it.1);
        let known = call.args.first().and_then(|&pointer| self.origins?.of(pointer)).map(|it| it.space);
        let bits = match tested.zip(known.filter(|known| spaces[..3].iter().any(|it| it.1 == *known))) {
            Some((tested, known)) => t.truth(tested == known),
            None => {
                let args: Vec<_> = lanes.clone().map(|lane| lane.bits).collect();
                t.instruction(mnemonic, self.width_of(&call.signature.result), &args)
            }
        };
        Ok(Lane { poison: t.any(lanes.map(|lane| lane.poison)), ..Lane::of(bits) })
    }

    fn pure(&mut self, name: &str, inst: Inst, args: &[Lanes]) -> Outcome<Lanes> {
        let (t, data) = (self.t, &self.function[inst]);
        let sign = match name {
            "scmp" => Sign::Signed,
            "ucmp" => Sign::Unsigned,
            _ => return self.float_intrinsic(name, data.flags, &data.ty, args),
        };
        let width = self.width_of(&data.ty);
        let less = |a: Lane, b: Lane| t.resize(Sign::Unsigned, t.less(sign, a.bits, b.bits), width);
        let order = |a: Lane, b: Lane| Lane {
            poison: t.or(a.poison, b.poison),
            ..Lane::of(t.sub(less(b, a), less(a, b)))
        };
        Ok(self.lanewise(args, |_, x| order(x[0], x[1])))
    }

    /// An intrinsic that is an event.
    fn observed(&mut self, name: &Symbol, kind: Kind, call: &Call, args: &[Lanes]) -> Outcome<Lanes> {
        let (t, ty) = (self.t, &call.signature.result);
        let mut event = Event { name: ptx::primitive(name).unwrap_or(name).into(), ..Event::default() };
        // The space in these instructions only says how to read their address.
        if let (Kind::CollectiveLoad | Kind::CollectiveStore, Some(&pointer)) = (kind, call.args.first()) {
            event.name = event
                .name
                .split('.')
                .filter(|it| !["global", "shared"].contains(it))
                .collect::<Vec<_>>()
                .join(".");
            event.place = Some(self.place(pointer, 1)?);
        }
        for (lanes, &arg) in args.iter().zip(&call.args).skip(event.place.iter().count()) {
            // The PTX reader has no short pointers.
            let is_pointer = self.function.type_of(arg).holds_pointer();
            let bits =
                |lane: &Lane| if is_pointer { t.resize(Sign::Unsigned, lane.bits, 64) } else { lane.bits };
            event.operands.extend(lanes.iter().map(|lane| Data::of(t, Lane { bits: bits(lane), ..*lane })));
        }
        let reply = self.event(event, |this| {
            let lanes: Vec<_> = this.lane_spans(ty).iter().map(|span| Lane::of(t.unknown(span.1))).collect();
            this.encode(ty, &lanes)
        });
        if kind == Kind::Exit {
            self.at.reach = Term::FALSE;
        }
        Ok(self.decode(ty, &reply))
    }
}
