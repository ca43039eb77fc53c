//! Textures and surfaces. They are reached through handles, which a variable of an opaque type can give.

use veriptx_ir::Call;
use veriptx_ir::intrinsics::texture::Texture;
use veriptx_ir::intrinsics::{Intrinsic, Kind};

use super::Selector;
use super::findings::mixed_texture_modes;
use crate::ptx::code::Class;
use crate::ptx::error::Result;
use crate::ptx::lower::Lanes;

impl Selector<'_> {
    pub(super) fn texture_operation(&mut self, texture: &Texture, call: &Call) -> Result<Lanes> {
        if let Some(mode) = texture.mode
            && *self.findings.texture_mode.get_or_insert(mode) != mode
        {
            return mixed_texture_modes();
        }
        let mut args = Vec::new();
        for &arg in &call.args {
            let operand = self.native_operand(arg)?;
            args.push(self.code.in_register(operand));
        }
        self.fill(&texture.template, Kind::Synchronise, &call.signature.result, &args)
    }

    /// The result of `call`, if it asks for the handle of a texture, surface or sampler variable.
    pub(super) fn reference_handle(&mut self, row: &Intrinsic, call: &Call) -> Result<Option<Lanes>> {
        let ("nvvm.texsurf.handle.internal", &[pointer]) = (row.name, &call.args[..]) else {
            return Ok(None);
        };
        let place = self.function.as_constant(pointer).and_then(|constant| self.symbols.locate(constant));
        let Some(place) =
            place.filter(|place| place.offset == 0 && self.symbols.reference(place.symbol).is_some())
        else {
            return Ok(None);
        };
        let (name, handle) = (self.symbols.name(place.symbol)?, self.code.register(Class::B64));
        self.code.value(format!("mov.u64 {handle}, {name};"), &[handle], &[]);
        Ok(Some([handle].into()))
    }
}
