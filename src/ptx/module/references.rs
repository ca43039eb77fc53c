//! Variables that stand for a texture, a surface or a sampler.

use veriptx_ir::Global;

use super::linkage_directive;
use crate::ptx::error::{Result, unsupported};
use crate::ptx::symbols::{Reference, Symbols};

pub fn declare(symbols: &Symbols, global: &Global, reference: Reference) -> Result<String> {
    let linkage = if global.initializer.is_some() { linkage_directive(global.linkage) } else { ".extern " };
    let bits = global.initializer.as_ref().and_then(|initializer| initializer.as_int()?.to_u64());
    let (ty, fields) = match reference {
        Reference::Texture => ("texref", None),
        Reference::Surface => ("surfref", None),
        Reference::Sampler => ("samplerref", bits.map(sampler_fields).transpose()?),
    };
    Ok(format!("{linkage}.global .{ty} {}{};\n", symbols.name(&global.name)?, fields.unwrap_or_default()))
}

/// `bits` is OpenCL's `sampler_t`: three bits of addressing, one for normalized coordinates, two of filtering.
fn sampler_fields(bits: u64) -> Result<String> {
    let addressing = ["wrap", "clamp_to_border", "clamp_to_edge", "wrap", "mirror"].get(bits as usize & 7);
    let (Some(addressing), Some(filter)) = (addressing, ["nearest", "linear"].get(bits as usize >> 4 & 3))
    else {
        return unsupported(format!("a sampler with the value {bits}"));
    };
    let axes: String = (0..3).map(|axis| format!("addr_mode_{axis} = {addressing}, ")).collect();
    let scale = if bits & 8 == 0 { ", force_unnormalized_coords = 1" } else { "" };
    Ok(format!(" = {{ {axes}filter_mode = {filter}{scale} }}"))
}
