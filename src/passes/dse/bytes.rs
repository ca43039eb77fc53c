//! Constants as the bytes that a store of them leaves.

use veriptx_ir::{Bits, Constant, ConstantKind, Function, Inst, Op, Type};

/// A longer constant is left alone, since a short type can spell an enormous one.
const MAX_LANES: u64 = 256;

/// The bytes in each lane of a number, or of a vector of numbers, if they are whole.
pub(super) fn lane_size(ty: &Type) -> Option<u64> {
    let width = ty.int_width().or_else(|| Some(ty.float_kind()?.width()))?;
    (width.is_multiple_of(8) && ty.lane_count() <= MAX_LANES).then_some(u64::from(width / 8))
}

pub(super) fn of_constant(constant: &Constant) -> Option<Vec<u8>> {
    lane_size(&constant.ty)?;
    match (&constant.kind, constant.ty.vector_len()) {
        (ConstantKind::Scalar(bits), None) => Some(bits.to_le_bytes()),
        (_, Some(count)) => {
            let lanes = (0..count).map(|lane| of_constant(&constant.member(lane)?));
            Some(lanes.collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}

pub(super) fn stored_by(function: &Function, write: Inst) -> Option<Vec<u8>> {
    let Op::Store { value, .. } = function[write].op else { return None };
    of_constant(function.as_constant(value)?)
}

/// `ty` is a number or a vector of numbers, as long as `bytes`.
pub(super) fn to_constant(ty: &Type, bytes: &[u8]) -> Constant {
    let kind = match ty.vector_len() {
        _ if bytes.iter().all(|&byte| byte == 0) => return Constant::zero(ty.clone()),
        Some(count) => {
            let lanes = bytes.chunks(bytes.len() / count as usize);
            ConstantKind::Members(lanes.map(|lane| to_constant(ty.scalar(), lane)).collect())
        }
        None => ConstantKind::Scalar(Bits::from_le_bytes(8 * bytes.len() as u32, bytes)),
    };
    Constant { ty: ty.clone(), kind }
}
