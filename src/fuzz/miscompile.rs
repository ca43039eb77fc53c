//! Random mistakes in PTX, of the kinds that a back end makes.

use veriptx_ir::{Constant, ConstantKind, Module};

use super::generate::Choices;

/// Either word of a pair may be put for the other.
const CONFUSIONS: [[&str; 2]; 22] = [
    [".s32", ".u32"],
    [".s64", ".u64"],
    [".s16", ".u16"],
    [".s8", ".u8"],
    [".u8", ".u16"],
    [".b8", ".b16"],
    [".b16", ".b32"],
    [".lt.", ".le."],
    [".gt.", ".ge."],
    [".eq.", ".ne."],
    [".lo.", ".hi."],
    [".wrap", ".clamp"],
    [".rn.", ".rz."],
    [".global", ".shared"],
    [".local", ""],
    ["add.", "sub."],
    ["and.", "or."],
    ["xor.", "or."],
    ["min.", "max."],
    ["div.", "rem."],
    ["@!", "@"],
    ["+", "+1"],
];

/// Changes one instruction of `lines`, or nothing.
pub fn miscompile(lines: &mut [String], choose: &mut Choices<'_, '_>) {
    let is_instruction =
        |line: &str| line.starts_with('\t') && line.ends_with(';') && !line.starts_with("\t.");
    let instructions: Vec<_> = (0..lines.len()).filter(|&it| is_instruction(&lines[it])).collect();
    if instructions.is_empty() {
        return;
    }
    let position = choose.below(instructions.len() as u32) as usize;
    let (at, before) =
        (instructions[position], instructions[position.saturating_sub(1 + choose.below(3) as usize)]);
    let words = |line: &str| {
        Vec::from_iter(
            line.split([' ', ',', ';', '[', ']', '+', '\t']).filter(|it| !it.is_empty()).map(String::from),
        )
    };
    let mut replacements: Vec<[String; 2]> = Vec::new();
    match choose.below(5) {
        0 => lines[at].clear(),
        1 => lines.swap(at, before),
        2 => {
            let both_ways = CONFUSIONS.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]);
            let found = both_ways.filter(|it| !it[0].is_empty() && lines[at].contains(it[0]));
            replacements.extend(found.map(|pair| pair.map(String::from)));
        }
        3 => {
            let numbers = words(&lines[at]).into_iter().filter_map(|it| it.parse::<i64>().ok());
            replacements
                .extend(numbers.flat_map(|it| {
                    [1, -1].map(|by| [format!(" {it}"), format!(" {}", it.wrapping_add(by))])
                }));
        }
        _ => {
            let class = |word: &str| word.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
            for old in words(&lines[at]).into_iter().filter(|it| it.starts_with(['%', '$'])) {
                let others = words(&lines[before]).into_iter().chain(words(&lines[at]));
                replacements
                    .extend(others.filter(|new| class(new) == class(&old)).map(|new| [old.clone(), new]));
            }
        }
    }
    if !replacements.is_empty() {
        let [old, new] = &replacements[choose.below(replacements.len() as u32) as usize];
        lines[at] = lines[at].replacen(old, new, 1);
    }
}

/// Gives 0 to each register that is read and was never written. The executor would stop at a branch on one, but a GPU
/// goes on, so only a difference that some value leads to shows that the mutant is wrong.
pub fn clear_unset_registers(module: &mut Module) {
    for function in module.functions.values_mut() {
        for inst in function.insts().collect::<Vec<_>>() {
            let mut op = function[inst].op.clone();
            for operand in op.operands_mut() {
                if let Some(Constant { ty, kind: ConstantKind::Undef }) =
                    function.as_constant(*operand).cloned()
                {
                    *operand = function.constant(Constant::zero(ty));
                }
            }
            function[inst].op = op;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::clear_unset_registers;
    use crate::fuzz::Trial;
    use crate::launch::LaunchFile;

    #[test]
    fn a_branch_on_an_unset_register_is_no_fault() {
        let text = ".version 7.0\n.target sm_80\n.address_size 64
            .entry k() { .reg .pred %p; .reg .b32 %r; @%p bra $end; mov.b32 %r, 1; $end: ret; }";
        let launch =
            LaunchFile::parse(r#"{"kernel": "k", "grid": [1, 1, 1], "block": [1, 1, 1], "args": []}"#);
        let (mut module, launch) = (veriptx_syntax::ptx::parse(text).unwrap(), launch.unwrap().launch);
        assert!(Trial::new(module.clone(), Some(&launch)).is_none());
        clear_unset_registers(&mut module);
        assert!(Trial::new(module, Some(&launch)).is_some());
    }
}
