//! Where each address space lies among generic addresses.
//!
//! Shared, constant and local memory each take a window of 32 bits, so that short pointers work. Global
//! addresses are generic ones.

use veriptx_ir::AddrSpace;

const WINDOWS: [AddrSpace; 3] = [AddrSpace::SHARED, AddrSpace::CONSTANT, AddrSpace::LOCAL];
/// Function `n` is at this address plus `n` times [`FUNCTION_STRIDE`].
pub(super) const FUNCTIONS: u64 = 4 << 32;
pub(super) const FUNCTION_STRIDE: u64 = 16;

/// The generic address of address 0 of `space`.
pub(super) fn window(space: AddrSpace) -> u64 {
    let space = if space == AddrSpace::CLUSTER_SHARED { AddrSpace::SHARED } else { space };
    WINDOWS.iter().position(|&window| window == space).map_or(0, |index| (index as u64 + 1) << 32)
}

/// The space that a generic address is in.
pub(super) fn space_of(address: u64) -> AddrSpace {
    WINDOWS.get((address >> 32).wrapping_sub(1) as usize).copied().unwrap_or(AddrSpace::GLOBAL)
}

pub(super) fn name_of(space: AddrSpace) -> &'static str {
    match space {
        AddrSpace::SHARED | AddrSpace::CLUSTER_SHARED => "shared",
        AddrSpace::CONSTANT => "constant",
        AddrSpace::LOCAL => "local",
        _ => "global",
    }
}
