//! Special registers.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use veriptx_ir::intrinsics::{self, Intrinsic};
use veriptx_ir::print::quote;
use veriptx_ir::{Type, Value};

use super::Body;
use super::operands::undeclared;
use crate::ptx::Result;
use crate::ptx::types::Scalar;

/// Those that the intrinsic table lacks at their full width.
const OTHERS: [(u32, &str); 2] = [
    (
        32,
        "clock_hi globaltimer_hi pm4 pm5 pm6 pm7 reserved_smem_offset_begin reserved_smem_offset_end \
         reserved_smem_offset_cap reserved_smem_offset_0 reserved_smem_offset_1",
    ),
    (64, "gridid current_graph_exec pm0_64 pm1_64 pm2_64 pm3_64 pm4_64 pm5_64 pm6_64 pm7_64"),
];

/// The row whose PTX is a `mov` from the register `%name`, and the width of that `mov`.
fn row(name: &str) -> Option<(&'static Intrinsic, u32)> {
    static ROWS: LazyLock<FxHashMap<&str, (&Intrinsic, u32)>> = LazyLock::new(|| {
        let entry = |row: &'static Intrinsic| {
            let (ty, name) = row.ptx?.strip_prefix("mov.")?.strip_suffix(';')?.split_once(" $0, %")?;
            Some((name, (row, Scalar::named(ty)?.width)))
        };
        intrinsics::registers().filter_map(entry).collect()
    });
    ROWS.get(name).copied()
}

impl Body<'_> {
    /// Older code reads the low part of a register that has since grown.
    pub(super) fn special_register(&mut self, spelling: &str, width: u32) -> Result<Value> {
        let name = spelling.strip_prefix('%').ok_or_else(|| undeclared(spelling))?;
        let other = OTHERS.iter().find(|(_, names)| names.split(' ').any(|other| other == name));
        let value = match (row(name), other) {
            (Some((row, whole)), _) if whole >= width => {
                self.code.call(format!("llvm.{}", row.name), Type::Int(whole), &[])
            }
            (_, Some(&(whole, _))) if whole >= width => {
                self.call_primitive(&format!("sreg.{name}"), Type::Int(whole), &[])?
            }
            (None, None) => return Err(undeclared(spelling)),
            _ => return Err(format!("{} has fewer than {width} bits", quote(spelling))),
        };
        Ok(self.code.resize(value, width, false))
    }
}
