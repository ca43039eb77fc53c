//! Sizes, alignments and offsets of types, from `target datalayout`. Sizes saturate at `u64::MAX`.

use std::collections::BTreeMap;

use crate::print::quote;
use crate::{AddrSpace, StructType, Type};

const NVPTX64: &str = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";

/// A little-endian data layout. The default is nvptx64's.
#[derive(Clone, Debug, PartialEq)]
pub struct DataLayout {
    text: String,
    /// Width in bits, and alignment in bytes.
    pointers: BTreeMap<AddrSpace, (u32, u64)>,
    /// From width in bits to alignment in bytes.
    ints: BTreeMap<u64, u64>,
    floats: BTreeMap<u64, u64>,
    vectors: BTreeMap<u64, u64>,
    aggregate_align: u64,
    /// Preferred alignments, by the letter and first number of their specification.
    preferred: BTreeMap<(char, u64), u64>,
}

/// What one index of a `getelementptr` adds to the address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GepStep {
    /// The offset of a struct's field.
    Field(u64),
    /// The index, sign-extended or truncated to the pointer's width, times this many bytes.
    Scaled(u64),
}

impl Default for DataLayout {
    fn default() -> Self {
        Self::parse(NVPTX64).expect("the nvptx64 layout is valid")
    }
}

impl DataLayout {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut layout = Self {
            text: text.to_owned(),
            pointers: [(AddrSpace::GENERIC, (64, 8))].into(),
            ints: [(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)].into(),
            floats: BTreeMap::new(),
            vectors: BTreeMap::new(),
            aggregate_align: 1,
            preferred: [(('i', 64), 8), (('a', 0), 8)].into(),
        };
        for spec in text.split('-').filter(|spec| !spec.is_empty()) {
            if spec == "E" {
                return Err("big-endian data layouts are not supported: NVIDIA GPUs are little-endian".into());
            }
            layout
                .add(spec)
                .ok_or_else(|| format!("{} is malformed or not supported in a data layout", quote(spec)))?;
        }
        Ok(layout)
    }

    fn add(&mut self, spec: &str) -> Option<()> {
        let (letter, rest) = spec.split_at_checked(1)?;
        if matches!(letter, "e" | "m" | "n" | "S" | "P" | "A" | "G" | "F") {
            return Some(());
        }
        let numbers = rest.split(':').map(|part| if part.is_empty() { Some(0) } else { part.parse().ok() });
        let numbers: Vec<u32> = numbers.collect::<Option<_>>()?;
        let bytes = |bits: u32| (bits >= 8 && bits.is_power_of_two()).then_some(u64::from(bits / 8));
        match (letter, numbers.as_slice()) {
            ("p", &[space, width @ (16 | 32 | 64), align, ref more @ ..]) => {
                // An index narrower than the pointer changes what `getelementptr` means.
                more.get(1).is_none_or(|&index| index == width).then_some(())?;
                self.pointers.insert(AddrSpace(space), (width, bytes(align)?));
            }
            ("i", &[width, align, ..]) => drop(self.ints.insert(width.into(), bytes(align)?)),
            ("f", &[width, align, ..]) => drop(self.floats.insert(width.into(), bytes(align)?)),
            ("v", &[width, align, ..]) => drop(self.vectors.insert(width.into(), bytes(align)?)),
            ("a", &[_, align, ..]) => self.aggregate_align = bytes(align.max(8))?,
            _ => return None,
        }
        let preferred = numbers.get(if letter == "p" { 3 } else { 2 }).and_then(|&bits| bytes(bits));
        self.preferred.insert((letter.chars().next()?, numbers[0].into()), preferred.unwrap_or(1));
        Some(())
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    fn pointer(&self, space: AddrSpace) -> (u32, u64) {
        *self.pointers.get(&space).unwrap_or_else(|| &self.pointers[&AddrSpace::GENERIC])
    }

    /// 16, 32 or 64.
    pub fn pointer_width(&self, space: AddrSpace) -> u32 {
        self.pointer(space).0
    }

    /// An address space whose pointers are too narrow for its addresses on a GPU.
    pub fn narrow_space(&self) -> Option<AddrSpace> {
        let long = [AddrSpace::GENERIC, AddrSpace::GLOBAL].map(|space| (space, 64));
        let short = [
            AddrSpace::SHARED,
            AddrSpace::CONSTANT,
            AddrSpace::LOCAL,
            AddrSpace::CLUSTER_SHARED,
            AddrSpace::PARAM,
        ];
        long.into_iter()
            .chain(short.map(|space| (space, 32)))
            .find(|it| self.pointer_width(it.0) < it.1)
            .map(|it| it.0)
    }

    /// The width of a scalar or of one lane of a vector, and 0 for anything else.
    pub fn scalar_width(&self, ty: &Type) -> u32 {
        match *ty.scalar() {
            Type::Int(width) => width,
            Type::Float(kind) => kind.width(),
            Type::Ptr(space) => self.pointer_width(space),
            _ => 0,
        }
    }

    /// The width of a whole scalar or vector.
    pub fn bit_size(&self, ty: &Type) -> u64 {
        ty.vector_len().unwrap_or(1).saturating_mul(self.scalar_width(ty).into())
    }

    /// The bytes that a load or store of `ty` touches.
    pub fn store_size(&self, ty: &Type) -> u64 {
        if ty.is_aggregate() { self.measure(ty).0 } else { self.bit_size(ty).div_ceil(8) }
    }

    /// The distance between elements in an array of `ty`.
    pub fn alloc_size(&self, ty: &Type) -> u64 {
        let (size, align) = self.measure(ty);
        round_up(size, align)
    }

    /// The ABI alignment.
    pub fn align(&self, ty: &Type) -> u64 {
        self.measure(ty).1
    }

    /// The store size and the alignment, in one walk.
    fn measure(&self, ty: &Type) -> (u64, u64) {
        let (bits, size) = (self.bit_size(ty), self.bit_size(ty).div_ceil(8));
        let natural = || size.checked_next_power_of_two().unwrap_or(1 << 32);
        let listed = |table: &BTreeMap<u64, u64>| table.get(&bits).copied().unwrap_or_else(natural);
        match ty {
            Type::Void | Type::Metadata => (size, 1),
            Type::Int(width) => (size, self.int_entry(*width).1),
            Type::Float(_) => (size, listed(&self.floats)),
            Type::Vector(_) => (size, listed(&self.vectors)),
            Type::Ptr(space) => (size, self.pointer(*space).1),
            Type::Array(array) => {
                let (size, align) = self.measure(&array.element);
                (array.len.saturating_mul(round_up(size, align)), align)
            }
            Type::Struct(record) => {
                let widen = |(_, most): (u64, u64), (_, end, align)| (end, most.max(align));
                let (end, align) = self.field_spans(record).fold((0, 1), widen);
                (round_up(end, align), if record.packed { 1 } else { align.max(self.aggregate_align) })
            }
        }
    }

    /// The alignment of an `alloca` that states none.
    pub fn preferred_align(&self, ty: &Type) -> u64 {
        let key = match ty {
            Type::Array(array) => return self.preferred_align(&array.element),
            Type::Int(width) => ('i', self.int_entry(*width).0),
            Type::Float(_) => ('f', self.bit_size(ty)),
            Type::Vector(_) => ('v', self.bit_size(ty)),
            Type::Ptr(space) => ('p', if self.pointers.contains_key(space) { space.0.into() } else { 0 }),
            _ => ('a', 0),
        };
        self.preferred.get(&key).copied().unwrap_or(1).max(self.align(ty))
    }

    /// The narrowest listed integer that holds `width` bits, or else the widest, and its alignment.
    fn int_entry(&self, width: u32) -> (u64, u64) {
        let entry = |(width, align): (&u64, &u64)| (*width, *align);
        let wide_enough = || self.ints.range(u64::from(width)..).next().or(self.ints.last_key_value());
        self.ints.get_key_value(&width.into()).or_else(wide_enough).map_or((0, 1), entry)
    }

    /// Where each field starts and ends, and its alignment there.
    fn field_spans(&self, record: &StructType) -> impl Iterator<Item = (u64, u64, u64)> {
        record.fields.iter().scan(0, |end, field| {
            let (size, own) = self.measure(field);
            let align = if record.packed { 1 } else { own };
            let start = round_up(*end, align);
            *end = start.saturating_add(round_up(size, own));
            Some((start, *end, align))
        })
    }

    /// The offset of a field of a struct, or of an element of an array.
    pub fn member_offset(&self, ty: &Type, index: u64) -> Option<u64> {
        match ty {
            Type::Struct(record) => Some(self.field_spans(record).nth(index.try_into().ok()?)?.0),
            _ => Some(index.saturating_mul(self.alloc_size(ty.member(index)?))),
        }
    }

    /// The scalars and vectors that make up `ty` in memory, each with its offset.
    /// The caller bounds [`Type::lane_count`] first.
    pub fn leaves(&self, ty: &Type) -> Vec<(u64, Type)> {
        if ty.lane_count() == 0 {
            return Vec::new();
        }
        let shifted = |offset: u64, member: &Type| {
            self.leaves(member).into_iter().map(move |(inner, leaf)| (offset.saturating_add(inner), leaf))
        };
        match ty {
            Type::Struct(record) => {
                let fields = self.field_spans(record).zip(&record.fields);
                fields.flat_map(|((start, ..), field)| shifted(start, field)).collect()
            }
            Type::Array(array) => {
                let stride = self.alloc_size(&array.element);
                (0..array.len).flat_map(|i| shifted(i.saturating_mul(stride), &array.element)).collect()
            }
            _ => vec![(0, ty.clone())],
        }
    }

    /// One step for each index of a `getelementptr` on `element`, given those indices that are constant.
    /// `None` if the indices do not fit the type.
    pub fn gep_steps(
        &self,
        element: &Type,
        indices: impl IntoIterator<Item = Option<u64>>,
    ) -> Option<Vec<GepStep>> {
        let mut current: Option<&Type> = None;
        let step = |index: Option<u64>| {
            let (inner, step) = match current {
                None => (element, GepStep::Scaled(self.alloc_size(element))),
                Some(record @ Type::Struct(_)) => {
                    (record.member(index?)?, GepStep::Field(self.member_offset(record, index?)?))
                }
                Some(Type::Array(array)) => {
                    (&array.element, GepStep::Scaled(self.alloc_size(&array.element)))
                }
                Some(Type::Vector(vector)) => {
                    (&vector.element, GepStep::Scaled(self.store_size(&vector.element)))
                }
                Some(_) => return None,
            };
            current = Some(inner);
            Some(step)
        };
        indices.into_iter().map(step).collect()
    }
}

fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}
