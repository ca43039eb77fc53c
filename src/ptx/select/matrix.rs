//! The tensor-core families.

use veriptx_ir::intrinsics::matrix::Matrix;
use veriptx_ir::{AddrSpace, Call};

use super::Selector;
use crate::ptx::error::Result;
use crate::ptx::lower::{Lanes, Space};

impl Selector<'_> {
    /// `None` if `name` is not one that we know.
    pub(super) fn matrix_operation(&mut self, name: &str, call: &Call) -> Result<Option<Lanes>> {
        let Some(matrix) = Matrix::named(name, call.args.len()) else { return Ok(None) };
        self.check_target(&matrix.text("", &[], &[]), &format!("`{name}`"))?;
        let results = self.native_results(&call.signature.result);
        let (pointer, values) = call.args.split_at(usize::from(!matrix.spaces.is_empty()));
        let (mut space, mut arguments, mut reads) = (Space::Generic, Vec::new(), Vec::new());
        if let &[pointer] = pointer {
            let spaces: &[_] = match matrix.spaces.contains(&AddrSpace::GLOBAL) {
                true => &[Space::Global, Space::Shared],
                false => &[Space::Shared],
            };
            let address = self.address(pointer)?;
            let address = self.code.address_among(&address, spaces);
            let place = self.code.memory_operand(&address);
            space = address.space;
            arguments.push(place.to_string());
            reads.extend(place.register);
        }
        for &value in values {
            let operand = self.native_operand(value)?;
            let register = self.code.in_register(operand);
            arguments.push(register.to_string());
            reads.push(register);
        }
        let written: Vec<_> = results.iter().map(ToString::to_string).collect();
        self.code.effect(matrix.text(space, &written, &arguments), &results, &reads);
        Ok(Some(self.native_lanes(&call.signature.result, &results)))
    }
}
