//! How addresses are aligned: by their objects and indices, and by what the accesses round them promise.

use cranelift_entity::SecondaryMap;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Block, ConstantKind, Function, Inst, Linkage, Module, Op, Value};

use super::address::Base;
use super::{Aliasing, Location};

/// How many accesses on each side are consulted. The validator looks no further for a fact.
const NEIGHBOURS: usize = 12;

/// An address is `residue` more than a multiple of `modulus`, which is a power of two.
#[derive(Clone, Copy, Debug)]
pub struct Alignment {
    pub modulus: u64,
    pub residue: u64,
}

impl Alignment {
    fn new(modulus: u64, offset: u64) -> Self {
        Self { modulus, residue: offset & (modulus - 1) }
    }

    pub fn plus(self, bytes: i64) -> Self {
        Self::new(self.modulus, self.residue.wrapping_add_signed(bytes))
    }

    /// As an `align`.
    pub fn bytes(self) -> u64 {
        1 << (self.residue | self.modulus).trailing_zeros()
    }
}

/// The accesses of each block in order, for what they promise.
pub struct Alignments<'f> {
    module: &'f Module,
    function: &'f Function,
    aliasing: &'f Aliasing,
    accesses: SecondaryMap<Block, Vec<Inst>>,
    places: SecondaryMap<Inst, Option<(Block, usize)>>,
}

impl<'f> Alignments<'f> {
    pub fn new(module: &'f Module, function: &'f Function, aliasing: &'f Aliasing) -> Self {
        let (mut accesses, mut places) = (SecondaryMap::<_, Vec<_>>::new(), SecondaryMap::new());
        for &block in &function.layout {
            for &inst in function[block].insts.iter().filter(|&&inst| aliasing.footprint(inst).matters()) {
                places[inst] = Some((block, accesses[block].len()));
                accesses[block].push(inst);
            }
        }
        Self { module, function, aliasing, accesses, places }
    }

    /// The best that is known of the start of `location`, which `inst` touches.
    pub fn of(&self, location: &Location, inst: Inst) -> Alignment {
        let (before, after) = self.places[inst]
            .map_or((&[][..], &[][..]), |(block, index)| self.accesses[block].split_at(index));
        // An event may never return, so what comes after it promises nothing.
        let ahead = after.iter().take(NEIGHBOURS).take_while(|&&it| !self.aliasing.footprint(it).is_event);
        let promised = ahead.chain(before.iter().rev().take(NEIGHBOURS)).flat_map(|&it| self.promises(it));
        let related = promised
            .filter_map(|(other, align)| Some(Alignment::new(align, 0).plus(other.distance_to(location)?)));
        let own = self.given_base(location, self.of_base(location.pointer.address.base()));
        related.fold(own, |best, other| if other.modulus > best.modulus { other } else { best })
    }

    /// What would be known of `location` if the pointer that it is reckoned from had this alignment.
    pub fn given_base(&self, location: &Location, align: u64) -> Alignment {
        let (strides, offset) = location.pointer.address.strides_and_offset();
        Alignment::new(1 << (strides | align).trailing_zeros(), offset)
    }

    fn promises(&self, inst: Inst) -> impl Iterator<Item = (&Location, u64)> {
        let (op, footprint) = (&self.function[inst].op, self.aliasing.footprint(inst));
        let align = move |position: usize| match (op, op.intrinsic()) {
            (Op::Call(call), Some(Kind::Memset | Kind::Memcpy | Kind::Memmove)) => {
                call.attributes.param(position).int("align")
            }
            _ => op.access().map(|(_, access)| access.align),
        };
        let touched = footprint.written.iter().chain(footprint.read_locations()).enumerate();
        let certain = touched.filter(|(_, location)| location.size().is_some_and(|size| size > 0));
        certain.filter_map(move |(position, location)| Some((location, align(position)?)))
    }

    fn of_base(&self, base: &Base) -> u64 {
        let align = match base {
            Base::Value(Value::Param(index)) => self.function.attributes.param(*index as usize).int("align"),
            Base::Value(value) => match self.function.definition(*value) {
                Some(Op::Alloca { align, .. }) => Some(*align),
                _ => None,
            },
            Base::Constant(constant) => match &constant.kind {
                ConstantKind::Address(name) => {
                    let global = self.module.globals.get(name);
                    let is_sure = global.filter(|it| it.linkage != Linkage::ExternWeak && it.ty.is_sized());
                    is_sure.map(|it| it.placement.align.unwrap_or_else(|| self.module.layout.align(&it.ty)))
                }
                _ => None,
            },
            Base::DynamicShared(_) => None,
        };
        align.filter(|align| align.is_power_of_two()).unwrap_or(1)
    }
}
