//! The tensor-core families, whose hundreds of names each spell out an instruction.

use std::fmt::Display;

use crate::AddrSpace;

/// The instruction that a call of `ldmatrix`, `stmatrix`, `wmma` or `mma` stands for.
pub struct Matrix {
    /// The mnemonic, before and after its state space.
    head: String,
    tail: String,
    /// The spaces that it has a modifier for. If there are any, the first argument is an address.
    pub spaces: &'static [AddrSpace],
    /// How the arguments make operands: so many in braces, or for `None` one alone.
    operands: Vec<Option<usize>>,
}

impl Matrix {
    /// `None` if the name is not one that we know, or does not take so many arguments.
    pub fn named(name: &str, arguments: usize) -> Option<Self> {
        let mut words: Vec<_> = name.strip_prefix("llvm.nvvm.")?.split('.').collect();
        words.pop_if(|last| last.strip_prefix('p').is_some_and(|space| space.parse::<u32>().is_ok()));
        // An address, what is stored there if anything is, and perhaps a stride.
        let access = |has_stride: bool| {
            let stored = arguments.checked_sub(1 + usize::from(has_stride))?;
            let optional = [(stored > 0).then_some(Some(stored)), has_stride.then_some(None)];
            Some([None].into_iter().chain(optional.into_iter().flatten()).collect())
        };
        match words[..] {
            ["ldmatrix" | "stmatrix", "sync", "aligned", "m8n8", .., "b16"] => Some(Self {
                head: words[..words.len() - 1].join("."),
                tail: ".b16".into(),
                spaces: &[AddrSpace::SHARED],
                operands: access(false)?,
            }),
            ["wmma", geometry, verb @ ("load" | "store"), fragment, layout, ref stride @ .., ty] => {
                Some(Self {
                    head: format!("wmma.{verb}.{fragment}.sync.aligned.{layout}.{geometry}"),
                    tail: element(ty).map(|_| format!(".{ty}"))?,
                    spaces: &[AddrSpace::GLOBAL, AddrSpace::SHARED],
                    operands: access(!stride.is_empty()).filter(|_| matches!(stride, [] | ["stride"]))?,
                })
            }
            ["wmma", _, "mma", ..] | ["mma", ..] => multiply(words[0] == "wmma", &words[1..], arguments),
            _ => None,
        }
    }

    /// The whole instruction. `space` is a modifier or nothing, and an address comes with its brackets.
    pub fn text(&self, space: impl Display, results: &[String], arguments: &[String]) -> String {
        let braced = |registers: &[String]| format!("{{{}}}", registers.join(", "));
        let mut operands = Vec::from_iter((!results.is_empty()).then(|| braced(results)));
        let mut rest = arguments;
        for &group in &self.operands {
            let taken = rest.split_off(..group.unwrap_or(1)).unwrap_or_default();
            operands.push(if group.is_some() { braced(taken) } else { taken.concat() });
        }
        format!("{}{space}{} {};", self.head, self.tail, operands.join(", "))
    }
}

/// The bits in an element of a matrix.
pub(super) fn element(ty: &str) -> Option<usize> {
    Some(match ty {
        "b1" => 1,
        "s4" | "u4" => 4,
        "s8" | "u8" => 8,
        "f16" | "bf16" => 16,
        "f32" | "s32" | "tf32" => 32,
        "f64" => 64,
        _ => return None,
    })
}

/// The three numbers of `m16n8k16`.
pub fn dimensions(geometry: &str) -> Option<[usize; 3]> {
    let (m, rest) = geometry.strip_prefix('m')?.split_once('n')?;
    let (n, k) = rest.split_once('k')?;
    let number = |text: &str| text.parse::<u16>().ok().map(usize::from);
    Some([number(m)?, number(n)?, number(k)?])
}

fn dotted(words: &[&str]) -> String {
    words.iter().flat_map(|word| [".", word]).collect()
}

/// `wmma.mma` or `mma`, from the words after the first. The arguments are the fragments of A, B and C.
fn multiply(is_wmma: bool, words: &[&str], arguments: usize) -> Option<Matrix> {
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
    let ([m, n, k], bits) = (dimensions(geometry.first()?)?, element(a)?);
    let registers = |rows: usize| match a {
        "f16" if is_wmma => 8,
        "f16" if k == 4 => 2,
        _ => rows * k * bits / (32 * bits.max(32)),
    };
    let operands = [registers(m), registers(n), arguments.checked_sub(registers(m) + registers(n))?];

    let [geometry, layouts, _, bit_operation, rounding, saturation] = known.map(|group| dotted(group));
    let types = if is_wmma && a == "f16" { dotted(&[d, c]) } else { dotted(&[d, a, b, c]) };
    let head = match is_wmma {
        true => {
            format!("wmma.mma{bit_operation}.sync.aligned{layouts}{geometry}{rounding}{types}{saturation}")
        }
        false => format!("mma.sync.aligned{geometry}{layouts}{rounding}{saturation}{types}{bit_operation}"),
    };
    Some(Matrix { head, tail: String::new(), spaces: &[], operands: operands.map(Some).into() })
}
