//! Works round a fault of ptxas 12: a store of the low bits of a register that a float instruction wrote converts the
//! number. One of a copy of that register does not.

use rustc_hash::FxHashSet;

use super::{Code, Operand, Role};

fn mentions_a_float(text: &str) -> bool {
    [".f16", ".f32", ".f64", ".bf16", ".tf32"].iter().any(|ty| text.contains(ty))
}

/// The bits of each element that `text` stores, if it is a store.
fn stored_bits(text: &str) -> Option<u32> {
    text.strip_prefix("st.")?.split_once(' ')?.0.rsplit_once('b')?.1.parse().ok()
}

impl Code {
    pub(super) fn copy_floats_for_narrow_stores(&mut self) {
        let writers = self.instructions.iter().filter(|it| mentions_a_float(&it.text));
        let floats: FxHashSet<Operand> = writers.flat_map(|it| it.writes.iter().copied()).collect();
        for mut store in std::mem::take(&mut self.instructions) {
            let bits = stored_bits(&store.text).unwrap_or(u32::MAX);
            for read in store.reads.iter_mut().filter(|it| it.class().bits() > bits && floats.contains(it)) {
                let (copy, name) = (self.register(read.class()), read.to_string());
                let Some((address, values)) = store.text.split_once(']') else { continue };
                let pieces = values.split_inclusive([',', '}', ';', ' ', '{']).map(|piece| {
                    match piece.strip_prefix(&name) {
                        Some(end) if end.len() == 1 => format!("{copy}{end}"),
                        _ => piece.to_owned(),
                    }
                });
                store.text = format!("{address}]{}", pieces.collect::<String>());
                let text = format!("mov.{} {copy}, {read};", read.class());
                let added = self.push(Role::Copy, text, &[copy], &[*read]);
                (added.block, added.part, added.location) = (store.block, store.part, store.location);
                *read = copy;
            }
            self.instructions.push(store);
        }
    }
}
