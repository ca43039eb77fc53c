//! Constants and parameters: the values that are there before any instruction runs.

use smallvec::{SmallVec, smallvec};
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{AddrSpace, Constant, ConstantKind, Linkage, Symbol, Type, Value};

use super::objects::Object;
use super::{Machine, Outcome, Purpose, Role};
use crate::model::{Lane, Lanes, ObjectKind, Pointer};
use crate::term::{Name, Term};

impl<R: Role> Machine<'_, R> {
    pub(super) fn width_of(&self, ty: &Type) -> u32 {
        self.world.surroundings.module.layout.scalar_width(ty)
    }

    pub(super) fn poison(&self, ty: &Type) -> Lane {
        Lane { poison: Term::TRUE, ..self.terms.plain(self.terms.int(self.width_of(ty), 0)) }
    }

    pub(super) fn constant(&mut self, constant: &Constant) -> Lanes {
        let (t, ty) = (self.terms, &constant.ty);
        match &constant.kind {
            ConstantKind::Scalar(bits) => smallvec![t.plain(t.constant(bits.clone()))],
            ConstantKind::Zero => {
                ty.lane_types().iter().map(|ty| t.plain(t.int(self.width_of(ty), 0))).collect()
            }
            ConstantKind::Poison => ty.lane_types().iter().map(|ty| self.poison(ty)).collect(),
            ConstantKind::Undef => {
                let undef = |ty: &Type| {
                    self.world.as_wholly_undef(t.plain(self.unknown(Purpose::Undef, self.width_of(ty))))
                };
                ty.lane_types().iter().map(undef).collect()
            }
            ConstantKind::Members(members) => {
                members.iter().flat_map(|member| self.constant(member)).collect()
            }
            ConstantKind::Bytes(bytes) => bytes.iter().map(|&byte| t.plain(t.int(8, byte.into()))).collect(),
            ConstantKind::Address(name) => smallvec![self.address_of(name, ty)],
            ConstantKind::Expr(expr) => {
                let parts = expr.op.operands();
                let types: SmallVec<[_; 3]> = parts.iter().map(|part| &part.ty).collect();
                let operands: SmallVec<[_; 3]> = parts.iter().map(|part| self.constant(part)).collect();
                self.operation(&expr.op, expr.flags, ty, &types, &operands)
            }
        }
    }

    /// An address that is unknown but for its alignment.
    pub(super) fn aligned_address(&self, name: Name, width: u32, align: u64) -> Term {
        match align.trailing_zeros().min(width - 1) {
            0 => self.terms.apply(name, width, &[]),
            zeros => self.terms.concat(self.terms.apply(name, width - zeros, &[]), self.terms.int(zeros, 0)),
        }
    }

    fn address_of(&mut self, name: &Symbol, ty: &Type) -> Lane {
        let (t, module) = (self.terms, self.world.surroundings.module);
        let global = module.globals.get(name);
        let dynamic_align = global.and_then(|global| global.dynamic_shared_align(&module.layout));
        let is_dynamic_shared = dynamic_align.is_some();
        let key = (!is_dynamic_shared).then(|| name.clone());
        let number = self.world.globals.borrow_mut().insert_full(key).0 as u32;
        // A weak reference may be null, and dynamic shared arrays have the size that the launch gives them.
        let sized =
            global.filter(|it| !is_dynamic_shared && it.linkage != Linkage::ExternWeak && it.ty.is_sized());
        let align =
            sized.map(|global| global.placement.align.unwrap_or_else(|| module.layout.align(&global.ty)));
        let start = match dynamic_align {
            Some(align) => Name::Numbered("dynamic shared array", align.trailing_zeros()),
            None => Name::Numbered("global", number),
        };
        let bits = self.aligned_address(start, self.width_of(ty), align.unwrap_or(1));

        let space = ty.address_space().unwrap_or_default();
        // NVPTX puts a variable with no address space in global memory.
        let home = if space == AddrSpace::GENERIC { AddrSpace::GLOBAL } else { space };
        let provenance = t.provenance(home, ObjectKind::Outside, Some(number), u32::MAX - number);
        if let Some(global) = sized.filter(|_| !self.objects.contains_key(&provenance)) {
            let declared = t.int(64, module.layout.alloc_size(&global.ty));
            let is_final = !global.linkage.is_replaceable() && global.linkage != Linkage::Appending;
            let initializer = global.initializer.as_ref().filter(|_| is_final);
            // The definition that the linker picks may be larger.
            let linked = t.apply(Name::Numbered("size of global", number), 64, &[]);
            let size = if initializer.is_some() {
                declared
            } else {
                t.ite(t.less(Sign::Unsigned, linked, declared), declared, linked)
            };
            let object = Object { base: t.to_generic(bits, space), size, is_immortal: true, contents: None };
            self.add_object(provenance, bits, object);
            if global.constant && !global.externally_initialized {
                let start = Pointer { provenance, address: object.base };
                let contents = Some(self.constant_contents(start, initializer));
                self.objects.insert(provenance, Object { contents, ..object });
            }
        }
        Lane { provenance, ..t.plain(bits) }
    }

    pub(super) fn receive_params(&mut self) -> Outcome {
        let function = self.function;
        let mut identities = 0..;
        for (index, ty) in function.signature.params.iter().enumerate() {
            let lanes = ty.lane_types().into_iter().zip(&mut identities);
            let mut lanes: Lanes =
                lanes.map(|(lane_type, identity)| self.param_lane(index, ty, &lane_type, identity)).collect();
            let partition = self.world.partitions.of(self.side, Value::Param(index as u32));
            self.keep_attributes(ty, partition, &[function.attributes.param(index)], &mut lanes)?;
            self.role.parameter(index as u32, &lanes);
            self.params.push(lanes);
        }
        Ok(())
    }

    fn param_lane(&mut self, index: usize, param_type: &Type, ty: &Type, identity: u32) -> Lane {
        let (t, attributes) = (self.terms, self.function.attributes.param(index));
        let bits = t.apply(Name::Numbered("parameter", identity), self.width_of(ty), &[]);
        let poison = t.apply(Name::Numbered("parameter is poison", identity), 1, &[]);
        let Some(space) = ty.address_space() else { return Lane { poison, ..t.plain(bits) } };

        let is_direct = param_type == ty;
        if let Some(copied) = attributes.typed("byval").filter(|_| is_direct) {
            let provenance = t.provenance(space, ObjectKind::Frame, Some(index as u32), identity);
            let size = t.int(64, self.world.surroundings.module.layout.alloc_size(copied));
            self.add_object(provenance, bits, Object::mortal(t.to_generic(bits, space), size));
            return Lane { provenance, ..t.plain(bits) };
        }
        let is_global = is_direct && space == AddrSpace::GENERIC && self.function.is_kernel();
        let space = if is_global { AddrSpace::GLOBAL } else { space };
        let provenance = match is_direct && attributes.has("noalias") {
            true => t.provenance(space, ObjectKind::Restricted, Some(index as u32), identity),
            false => t.provenance(space, ObjectKind::Outside, None, identity),
        };
        Lane { poison, provenance, ..t.plain(bits) }
    }
}
