//! The tensor-core families, whose hundreds of names each spell out an instruction.

use veriptx_ir::{Call, Value};

use super::Selector;
use crate::ptx::code::{List, Operand};
use crate::ptx::error::Result;
use crate::ptx::lower::{Lanes, Space};

/// An instruction, without its results.
struct Form {
    opcode: String,
    operands: String,
    reads: Vec<Operand>,
    /// The oldest architecture that has it.
    since: u32,
}

/// The bits in an element of a matrix, and the oldest architecture whose `wmma` has that type.
fn element(ty: &str) -> Option<(usize, u32)> {
    Some(match ty {
        "f16" => (16, 70),
        "f32" => (32, 70),
        "s32" => (32, 72),
        "s8" | "u8" => (8, 72),
        "s4" | "u4" => (4, 75),
        "b1" => (1, 75),
        "bf16" => (16, 80),
        "tf32" => (32, 80),
        "f64" => (64, 80),
        _ => return None,
    })
}

/// The three numbers of `m16n8k16`.
fn dimensions(geometry: &str) -> Option<[usize; 3]> {
    let (m, rest) = geometry.strip_prefix('m')?.split_once('n')?;
    let (n, k) = rest.split_once('k')?;
    let number = |text: &str| text.parse::<u16>().ok().map(usize::from);
    Some([number(m)?, number(n)?, number(k)?])
}

fn dotted(words: &[&str]) -> String {
    words.iter().flat_map(|word| [".", word]).collect()
}

fn braced(registers: &[Operand]) -> String {
    format!("{{{}}}", List(registers))
}

impl Selector<'_> {
    /// `None` if `name` is not one that we know.
    pub(super) fn matrix_operation(&mut self, name: &str, call: &Call) -> Result<Option<Lanes>> {
        let mut words: Vec<_> = name.split('.').skip(2).collect();
        words.pop_if(|last| last.strip_prefix('p').is_some_and(|space| space.parse::<u32>().is_ok()));
        let results = self.native_results(&call.signature.result);
        let form = match (&words[..], &call.args[..]) {
            (["ldmatrix" | "stmatrix", "sync", "aligned", "m8n8", .., "b16"], [pointer, values @ ..]) => {
                let (space, form) = self.matrix_access(*pointer, &[Space::Shared], values, None)?;
                let opcode = format!("{}{space}.b16", words[..words.len() - 1].join("."));
                Some(Form { opcode, since: if words[0] == "ldmatrix" { 75 } else { 90 }, ..form })
            }
            (
                ["wmma", geometry, verb @ ("load" | "store"), fragment, layout, rest @ .., ty],
                [pointer, args @ ..],
            ) => {
                let (values, stride) = match (rest, args) {
                    ([], _) => (args, None),
                    (["stride"], [values @ .., stride]) => (values, Some(*stride)),
                    _ => return Ok(None),
                };
                let (space, form) =
                    self.matrix_access(*pointer, &[Space::Global, Space::Shared], values, stride)?;
                let opcode = format!("wmma.{verb}.{fragment}.sync.aligned.{layout}.{geometry}{space}.{ty}");
                element(ty).map(|(_, since)| Form { opcode, since, ..form })
            }
            (["wmma", _, "mma", ..] | ["mma", ..], args) => {
                let fragments = self.fragment(args)?;
                multiply(words[0] == "wmma", &words[1..], fragments)
            }
            _ => None,
        };
        let Some(Form { opcode, operands, reads, since }) = form else { return Ok(None) };
        self.code.arch.require(since, format_args!("`{name}`"))?;
        let written = if results.is_empty() { String::new() } else { format!("{}, ", braced(&results)) };
        self.code.effect(format!("{opcode} {written}{operands};"), &results, &reads);
        Ok(Some(self.native_lanes(&call.signature.result, &results)))
    }

    fn fragment(&mut self, values: &[Value]) -> Result<Vec<Operand>> {
        let register = |&value| {
            let operand = self.native_operand(value)?;
            Ok(self.code.in_register(operand))
        };
        values.iter().map(register).collect()
    }

    /// The operands of a load or a store, and which of `spaces` it is in, if any.
    fn matrix_access(
        &mut self,
        pointer: Value,
        spaces: &[Space],
        stored: &[Value],
        stride: Option<Value>,
    ) -> Result<(Space, Form)> {
        let address = self.address(pointer)?;
        let address = self.code.address_among(&address, spaces);
        let (stored, stride) = (self.fragment(stored)?, self.fragment(stride.as_slice())?);
        let (place, base) = self.code.memory_operand(&address);
        let list = (!stored.is_empty()).then(|| braced(&stored));
        let operands: Vec<_> =
            [place].into_iter().chain(list).chain(stride.iter().map(Operand::to_string)).collect();
        let reads = [&stored, &stride, base.as_slice()].concat();
        Ok((address.space, Form { opcode: String::new(), operands: operands.join(", "), reads, since: 0 }))
    }
}

/// `wmma.mma` or `mma`, from the words after the first. `fragments` are those of A, B and C.
fn multiply(is_wmma: bool, words: &[&str], fragments: Vec<Operand>) -> Option<Form> {
    let among =
        |wanted: &dyn Fn(&str) -> bool| words.iter().copied().filter(|word| wanted(word)).collect::<Vec<_>>();
    let geometry = among(&|word| dimensions(word).is_some());
    let layouts = among(&|word| matches!(word, "row" | "col"));
    let types = among(&|word| element(word).is_some());
    let bit_operation = among(&|word| matches!(word, "and" | "xor" | "popc"));
    let rounding = among(&|word| matches!(word, "rn" | "rz" | "rm" | "rp"));
    let saturation = among(&|word| word == "satfinite");
    let known = [&geometry, &layouts, &types, &bit_operation, &rounding, &saturation];
    if known.iter().map(|group| group.len()).sum::<usize>() + usize::from(is_wmma) != words.len() {
        return None;
    }

    // A name gives the types of D and C if A and B are `f16`, and else those of A and B.
    let [d, a, b, c] = match types[..] {
        [d @ ("f16" | "f32"), c] if saturation.is_empty() => [d, "f16", "f16", c],
        ["f64"] => ["f64"; 4],
        [a @ ("bf16" | "tf32")] => ["f32", a, a, "f32"],
        [a] => ["s32", a, a, "s32"],
        [a @ ("s8" | "u8" | "s4" | "u4"), b] => ["s32", a, b, "s32"],
        _ => return None,
    };
    let ([m, n, k], (bits, type_since)) = (dimensions(geometry.first()?)?, element(a)?);
    let registers = |rows: usize| match a {
        "f16" if is_wmma => 8,
        "f16" if k == 4 => 2,
        _ => rows * k * bits / (32 * bits.max(32)),
    };
    let (first, rest) = fragments.split_at_checked(registers(m))?;
    let (second, third) = rest.split_at_checked(registers(n))?;
    let operands = [first, second, third].map(braced).join(", ");

    let since = match (a, m, k) {
        _ if bit_operation.contains(&"and") => 80,
        _ if is_wmma => type_since,
        ("f16", 8, _) => 70,
        ("f16", _, 8) => 75,
        (_, 8, _) => type_since.max(75),
        ("f64", ..) => 90,
        _ => 80,
    };
    let [geometry, layouts, _, bit_operation, rounding, saturation] = known.map(|group| dotted(group));
    let types = if is_wmma && a == "f16" { dotted(&[d, c]) } else { dotted(&[d, a, b, c]) };
    let opcode = match is_wmma {
        true => {
            format!("wmma.mma{bit_operation}.sync.aligned{layouts}{geometry}{rounding}{types}{saturation}")
        }
        false => format!("mma.sync.aligned{geometry}{layouts}{rounding}{saturation}{types}{bit_operation}"),
    };
    Some(Form { opcode, operands, reads: fragments, since })
}
