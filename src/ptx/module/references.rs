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

fn sampler_fields(bits: u64) -> Result<String> {
    match veriptx_syntax::ptx::sampler_fields(bits) {
        Some(fields) => Ok(format!(" = {{ {fields} }}")),
        None => unsupported(format!("a sampler with the value {bits}")),
    }
}
