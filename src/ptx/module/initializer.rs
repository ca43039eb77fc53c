//! The initial contents of a variable: bytes, and addresses that the loader fills in.

use std::collections::BTreeMap;

use veriptx_ir::{AddrSpace, BinaryOp, Bits, CastOp, Constant, ConstantKind, Op, Type};

use crate::ptx::error::{Result, unsupported};
use crate::ptx::lower::Space;
use crate::ptx::symbols::Symbols;

/// How far into a variable its last byte that is not zero may lie, since all before it are spelled out.
const MAX_BYTES: u64 = 1 << 26;

#[derive(Default)]
pub struct Initializer {
    /// All that follow these are zero.
    bytes: Vec<u8>,
    /// By offset: the size, and the expression.
    pointers: BTreeMap<u64, (u64, String)>,
}

impl Initializer {
    pub fn new(symbols: &Symbols, constant: Option<&Constant>) -> Result<Self> {
        let mut initializer = Self::default();
        if let Some(constant) = constant {
            initializer.add(symbols, 0, constant)?;
        }
        Ok(initializer)
    }

    pub fn is_zero(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn has_pointers(&self) -> bool {
        !self.pointers.is_empty()
    }

    /// The size of the elements to list: whole pointers if they fall on elements, and else bytes.
    pub fn unit(&self, size: u64) -> u64 {
        let is_regular =
            self.pointers.iter().all(|(offset, (size, _))| offset.is_multiple_of(8) && *size == 8);
        if self.has_pointers() && is_regular && size.is_multiple_of(8) { 8 } else { 1 }
    }

    /// The elements of `unit` bytes, up to the last that is not zero.
    pub fn elements(&self, unit: u64) -> Vec<String> {
        let element = |(bytes, offset): (&[u8], u64)| match self.pointers.range(..=offset).next_back() {
            Some((&start, (size, pointer))) if offset == start && *size == unit => pointer.clone(),
            Some((&start, (size, pointer))) if offset < start + size => {
                format!("0x{:X}({pointer})", 0xff_u64 << (8 * (offset - start)))
            }
            _ => bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)).to_string(),
        };
        self.bytes.chunks(unit as usize).zip((0..).step_by(unit as usize)).map(element).collect()
    }

    fn add(&mut self, symbols: &Symbols, offset: u64, constant: &Constant) -> Result<()> {
        let layout = &symbols.module.layout;
        match &constant.kind {
            ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => Ok(()),
            ConstantKind::Scalar(bits) => self.add_bytes(offset, &bits.to_le_bytes()),
            ConstantKind::Bytes(bytes) => self.add_bytes(offset, bytes),
            ConstantKind::Members(lanes) if constant.ty.vector_len().is_some() => {
                let width = u64::from(layout.scalar_width(&constant.ty));
                lanes.iter().zip(0..).try_for_each(|(lane, index)| {
                    let (byte, bit) = (offset.saturating_add(index * width / 8), (index * width % 8) as u32);
                    match lane.as_int() {
                        Some(bits) => self.add_bytes(byte, &shifted(bits, bit).to_le_bytes()),
                        None => self.add(symbols, byte, lane),
                    }
                })
            }
            ConstantKind::Members(members) => {
                let is_packed = matches!(&constant.ty, Type::Struct(record) if record.packed);
                let mut end = 0u64;
                members.iter().try_for_each(|member| {
                    let align = if is_packed { 1 } else { layout.align(&member.ty) };
                    let start = end.checked_next_multiple_of(align).unwrap_or(u64::MAX);
                    end = start.saturating_add(layout.alloc_size(&member.ty));
                    self.add(symbols, offset.saturating_add(start), member)
                })
            }
            ConstantKind::Address(_) | ConstantKind::Expr(_) => {
                self.add_expression(symbols, offset, constant)
            }
        }
    }

    fn add_expression(&mut self, symbols: &Symbols, offset: u64, constant: &Constant) -> Result<()> {
        let layout = &symbols.module.layout;
        let size = layout.store_size(&constant.ty);
        if let ConstantKind::Expr(expr) = &constant.kind
            && let Op::Cast { op: CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr, value } = &expr.op
            && constant.ty.vector_len().is_none()
            && layout.bit_size(&value.ty) <= layout.bit_size(&constant.ty)
        {
            return self.add(symbols, offset, value);
        }
        if let ConstantKind::Expr(expr) = &constant.kind
            && let Op::Binary { op: op @ (BinaryOp::Add | BinaryOp::Sub), lhs, rhs } = &expr.op
            && let Some(distance) = rhs.as_int().filter(|_| size == 8).and_then(Bits::to_u64)
            && let ConstantKind::Expr(cast) = &lhs.kind
            && let Op::Cast { op: CastOp::PtrToInt | CastOp::PtrToAddr, value } = &cast.op
            && layout.store_size(&value.ty) == size
        {
            let distance = if *op == BinaryOp::Add { distance } else { distance.wrapping_neg() };
            return self.add_pointer(symbols, offset, value, distance);
        }
        self.add_pointer(symbols, offset, constant, 0)
    }

    /// The address `distance` bytes past where `constant` points.
    fn add_pointer(
        &mut self,
        symbols: &Symbols,
        offset: u64,
        constant: &Constant,
        distance: u64,
    ) -> Result<()> {
        let size = symbols.module.layout.store_size(&constant.ty);
        let Some(place) = symbols.locate(constant) else {
            return unsupported("an initializer that computes more than an address and an offset");
        };
        symbols.check_addressable(place.symbol)?;
        let name = symbols.name(place.symbol)?;
        let mut pointer = match place.space()? {
            space @ (Space::Shared | Space::Local) => {
                return unsupported(format!("an initializer that points into `{space}`"));
            }
            Space::Generic => name.to_string(),
            _ if constant.ty == Type::Ptr(AddrSpace::GENERIC) => format!("generic({name})"),
            _ => name.to_string(),
        };
        let distance = place.offset.wrapping_add(distance);
        if distance != 0 {
            pointer += &format!("+{}", distance as i64);
        }
        self.pointers.insert(offset, (size, pointer));
        self.reserve(offset.saturating_add(size))
    }

    fn add_bytes(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        let Some(last) = bytes.iter().rposition(|&byte| byte != 0) else { return Ok(()) };
        self.reserve(offset.saturating_add(last as u64 + 1))?;
        // The lanes of a vector may share a byte.
        self.bytes[offset as usize..].iter_mut().zip(bytes).for_each(|(old, new)| *old |= new);
        Ok(())
    }

    fn reserve(&mut self, end: u64) -> Result<()> {
        if end > MAX_BYTES {
            return unsupported(format!("an initializer of more than {MAX_BYTES} bytes"));
        }
        self.bytes.resize(self.bytes.len().max(end as usize), 0);
        Ok(())
    }
}

fn shifted(bits: &Bits, count: u32) -> Bits {
    bits.resize(bits.width() + count).shl(count)
}
