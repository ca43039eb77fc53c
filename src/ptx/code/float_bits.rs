//! Works round a fault of ptxas 12 and 13.0: a register that a float instruction wrote is converted to an integer where it
//! is an address or the count of a 64-bit shift, or where only its low bits are stored. A copy of that register is not.

use rustc_hash::FxHashSet;

use super::{Code, Operand, Role};

/// A `call` in inline asm may, by its prototype.
fn may_write_a_float(text: &str) -> bool {
    [".f16", ".f32", ".f64", ".bf16", ".tf32", "call"].iter().any(|ty| text.contains(ty))
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '%'
}

/// Whether `text` takes `register` for an address or a count, or stores something narrower.
fn may_convert(text: &str, register: Operand) -> bool {
    let is_narrower = |word: &str| {
        word.strip_prefix(['b', 'u', 's'])
            .and_then(|it| it.parse::<u32>().ok())
            .is_some_and(|it| it < register.class().bits())
    };
    let mut stores = text.split_whitespace().filter(|it| it.starts_with("st.") || it.starts_with("sust."));
    let mut addresses =
        text.split('[').skip(1).filter_map(|it| it.trim_start().split(|c| !is_in_name(c)).next());
    let is_wide_shift = ["shl.b64", "shr.b64", "shr.u64", "shr.s64"].iter().any(|it| text.contains(it));
    (is_wide_shift && register.bits() == 32)
        || stores.any(|it| it.split('.').any(is_narrower))
        || addresses.any(|it| it == register.to_string())
}

impl Code {
    pub(super) fn copy_floats_that_ptxas_would_convert(&mut self) {
        let writers = self.instructions.iter().filter(|it| may_write_a_float(&it.text));
        let floats: FxHashSet<Operand> = writers.flat_map(|it| it.writes.iter().copied()).collect();
        for mut user in std::mem::take(&mut self.instructions) {
            for read in user.reads.iter_mut().filter(|it| floats.contains(it) && !user.writes.contains(it)) {
                if !may_convert(&user.text, *read) {
                    continue;
                }
                let (copy, name) = (self.register(read.class()), read.to_string());
                let renamed = |piece: &str| match piece.strip_prefix(&name) {
                    Some(end) if !end.starts_with(is_in_name) => format!("{copy}{end}"),
                    _ => piece.to_owned(),
                };
                user.text = user.text.split_inclusive(|c| !is_in_name(c)).map(renamed).collect();
                let added =
                    self.push(Role::Copy, format!("mov.{} {copy}, {read};", read.class()), &[copy], &[*read]);
                (added.block, added.part, added.location) = (user.block, user.part, user.location);
                *read = copy;
            }
            self.instructions.push(user);
        }
    }
}
