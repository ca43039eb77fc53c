//! Loads and stores. The hardware faults on an access that is not aligned to its whole size, so each is cut
//! into the widest pieces that its alignment allows.

use veriptx_ir::{DataLayout, Type};

use super::address::common_align;
use super::bit_string::BitString;
use super::{Address, Lanes, Shape, Space};
use crate::ptx::code::{Access, Bank, Class, Code, Operand, Sign, WIDEST_ACCESS};

/// How to make an access that is not atomic.
#[derive(Clone, Copy)]
pub struct Manner {
    /// What the access itself promises. Its address may be known to have more.
    pub align: u64,
    pub volatile: bool,
    /// Nothing writes the memory while the kernel runs.
    pub unchanging: bool,
    /// Besides, the whole warp reads one address.
    pub uniform: bool,
    /// How a load fills a register that is wider than the value.
    pub extension: Sign,
}

impl Manner {
    pub fn aligned(align: u64) -> Self {
        Self { align, volatile: false, unchanging: false, uniform: false, extension: Sign::Unsigned }
    }

    /// The most bits of an element. ptxas keeps a local array in registers only if all its elements are accessed as words.
    fn element_width(self, space: Space, shape: Shape) -> u32 {
        if space == Space::Local && !self.volatile { shape.width.min(32) } else { shape.width }
    }

    fn qualifiers(self, space: Space) -> String {
        match space {
            _ if self.volatile && space.is_shared_by_threads() => format!(".volatile{space}"),
            Space::Global if self.unchanging => ".global.nc".into(),
            _ => space.to_string(),
        }
    }
}

/// One instruction's worth of an access: `count` elements of `width` bits.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub offset: u64,
    pub count: u32,
    pub width: u32,
}

impl Piece {
    /// Covers `size` bytes. `lane_width` is that of the scalars which they hold.
    pub fn cover(size: u64, align: u64, lane_width: u32) -> impl Iterator<Item = Self> {
        let mut offset = 0;
        std::iter::from_fn(move || {
            let bytes =
                common_align(align.min(WIDEST_ACCESS), offset).min(1 << (size - offset).checked_ilog2()?);
            let bits = 8 * bytes as u32;
            let width = bits.min(if lane_width > 32 { 64 } else { 32 });
            offset += bytes;
            Some(Self { offset: offset - bytes, count: bits / width, width })
        })
    }
}

impl Code {
    pub fn load(&mut self, layout: &DataLayout, ty: &Type, address: &Address, manner: Manner) -> Lanes {
        let mut lanes = Lanes::new();
        for (offset, leaf) in layout.leaves(ty) {
            let (shape, address) = (Shape::of(layout, &leaf), address.plus(offset));
            let align = common_align(manner.align, offset).max(address.align());
            let mut string = BitString::default();
            for piece in
                Piece::cover(layout.store_size(&leaf), align, manner.element_width(address.space, shape))
            {
                let class = if piece.width == shape.width { shape.class } else { Class::of_int(piece.width) };
                for element in self.load_piece(piece, class, &address, Manner { align, ..manner }) {
                    string.push(self, piece.width, element);
                }
            }
            lanes.extend(string.lanes(self, shape));
        }
        lanes
    }

    pub fn store(
        &mut self,
        layout: &DataLayout,
        ty: &Type,
        address: &Address,
        manner: Manner,
        lanes: &[Operand],
    ) {
        let mut lanes = lanes.iter().copied();
        for (offset, leaf) in layout.leaves(ty) {
            let (shape, address) = (Shape::of(layout, &leaf), address.plus(offset));
            let align = common_align(manner.align, offset).max(address.align());
            let own: Lanes = lanes.by_ref().take(shape.lanes as usize).collect();
            let mut string = BitString::of_lanes(self, shape, &own);
            string.push(self, shape.bits().wrapping_neg() % 8, Operand::u32(0));
            for piece in
                Piece::cover(layout.store_size(&leaf), align, manner.element_width(address.space, shape))
            {
                let element = |index| {
                    let bits = string.slice(self, 8 * piece.offset as u32 + index * piece.width, piece.width);
                    // A store of one element takes the low bits of a wider register.
                    if piece.count == 1 && bits.known().is_none() {
                        bits
                    } else {
                        self.join(Shape::int(piece.width), &[bits], Class::of_int(piece.width))
                    }
                };
                let elements: Lanes = (0..piece.count).map(element).collect();
                self.store_piece(piece, &address, Manner { align, ..manner }, &elements);
            }
        }
    }

    pub(super) fn load_piece(
        &mut self,
        piece: Piece,
        class: Class,
        address: &Address,
        manner: Manner,
    ) -> Lanes {
        let elements: Lanes = (0..piece.count).map(|_| self.register(class)).collect();
        let is_uniform = manner.uniform && matches!(address.space, Space::Global | Space::Generic);
        let extension = (piece.width < class.bits()).then_some(manner.extension);
        if let Some(sign) = extension {
            self.note_extended(elements[0], sign, piece.width);
        }
        let mut access =
            self.piece_access(if is_uniform { "ldu" } else { "ld" }, piece, address, manner, &elements);
        access.extension = extension;
        self.access(access, manner.volatile);
        elements
    }

    pub(super) fn store_piece(
        &mut self,
        piece: Piece,
        address: &Address,
        manner: Manner,
        elements: &[Operand],
    ) {
        let access =
            self.piece_access("st", piece, address, Manner { unchanging: false, ..manner }, elements);
        self.access(access, manner.volatile);
    }

    fn piece_access(
        &mut self,
        opcode: &str,
        piece: Piece,
        address: &Address,
        manner: Manner,
        elements: &[Operand],
    ) -> Access {
        let address = address.plus(piece.offset);
        Access {
            opcode: format!("{opcode}{}", manner.qualifiers(address.space)),
            writes: opcode == "st",
            extension: None,
            has_twin: false,
            width: piece.width,
            elements: elements.into(),
            memory: self.memory_operand(&address),
            align: common_align(manner.align.min(WIDEST_ACCESS), piece.offset).max(address.align()),
            bank: address.space.bank().map(|bank| if manner.unchanging { Bank::ReadOnly } else { bank }),
        }
    }
}
