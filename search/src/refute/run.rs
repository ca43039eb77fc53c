//! One replay, with the questions that are asked of it and the words for its values.

use std::cell::OnceCell;
use std::ops::{Deref, Range};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_exec::replay::{Cell, Object, Touch, Trace};
use veriptx_ir::{Bits, FloatKind, Function, Type};

use super::Subject;

/// Of a longer access, only this many bytes at each end are looked at.
const EDGE: u64 = 128;

pub(super) fn sample(bytes: &Range<u64>) -> impl Iterator<Item = u64> + use<> {
    let head = bytes.start..bytes.end.min(bytes.start.saturating_add(EDGE));
    let tail = head.end.max(bytes.end.saturating_sub(EDGE))..bytes.end;
    head.chain(tail)
}

/// Positions among a trace's touches.
#[derive(Default)]
struct Index {
    by_byte: FxHashMap<u64, SmallVec<[usize; 2]>>,
    long: Vec<usize>,
}

pub(super) struct Run<'a> {
    pub subject: Subject<'a>,
    trace: Trace<'a>,
    index: OnceCell<Index>,
}

impl<'a> Deref for Run<'a> {
    type Target = Trace<'a>;

    fn deref(&self) -> &Trace<'a> {
        &self.trace
    }
}

impl<'a> Run<'a> {
    pub fn new(subject: Subject<'a>, trace: Trace<'a>) -> Self {
        Self { subject, trace, index: OnceCell::new() }
    }

    pub fn function(&self) -> &'a Function {
        self.subject.function
    }

    /// The accesses of one byte.
    pub fn touches_of(&self, address: u64) -> impl Iterator<Item = &Touch<'a>> {
        let index = self.index.get_or_init(|| {
            let mut index = Index::default();
            for (position, touch) in self.touches().iter().enumerate() {
                match touch.bytes.end - touch.bytes.start > 2 * EDGE {
                    true => index.long.push(position),
                    false => {
                        touch.bytes.clone().for_each(|it| index.by_byte.entry(it).or_default().push(position))
                    }
                }
            }
            index
        });
        let positions = index.by_byte.get(&address).into_iter().flatten().chain(&index.long);
        positions
            .map(|&position| &self.touches()[position])
            .filter(move |touch| touch.bytes.contains(&address))
    }

    /// A generic address, as an object and an offset.
    pub fn name_of(&self, address: u64) -> String {
        match self.object(address).map(|object| (&object.name, address.wrapping_sub(object.base) as i64)) {
            Some((name, offset)) => format!("&{name}[{offset}]"),
            None => format!("{address:#x}"),
        }
    }

    /// The value of type `ty` that is in the first of `cells`, which are then left with the rest.
    pub fn show(&self, ty: &Type, cells: &mut &[Cell]) -> String {
        let mut lane = |ty: &Type| {
            let width = self.subject.module.layout.scalar_width(ty);
            let own = cells.split_off(..width.div_ceil(64) as usize).unwrap_or_default();
            let bytes: Vec<_> = own.iter().flat_map(|cell| cell.bits.to_le_bytes()).collect();
            let (bits, low) = (Bits::from_le_bytes(width, &bytes), own.first().map_or(0, |cell| cell.bits));
            match ty {
                _ if own.contains(&Cell::POISON) => "poison".into(),
                Type::Float(_) if low != 0 && own.iter().any(|cell| !cell.is_defined()) => "NaN".into(),
                _ if own.iter().any(|cell| !cell.is_defined()) => "some value that is not poison".into(),
                Type::Ptr(_) if low == 0 => "null".into(),
                &Type::Ptr(space) => self.name_of(Object::generic(space, low)),
                Type::Float(FloatKind::Single) => format!("{:?}", f32::from_bits(low as u32)),
                Type::Float(FloatKind::Double) => format!("{:?}", f64::from_bits(low)),
                Type::Float(_) => format!("{low:#06x}"),
                Type::Int(1) => (low != 0).to_string(),
                _ => bits.to_signed_string(),
            }
        };
        match &ty.lane_types().iter().map(&mut lane).collect::<Vec<_>>()[..] {
            [only] => only.clone(),
            lanes => format!("<{}>", lanes.join(", ")),
        }
    }
}

/// Two hexadecimal digits, `pp` for poison, or `??` for a free choice.
pub(super) fn show_byte(byte: Cell) -> String {
    match byte {
        Cell::POISON => "pp".into(),
        _ if byte.is_defined() => format!("{:02x}", byte.bits),
        _ => "??".into(),
    }
}
