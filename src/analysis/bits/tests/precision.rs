//! How near demanded bits come to the best possible, beside LLVM's on the same inputs.
//!
//! One 4-bit operand is unknown, the other is in each of its 81 states of knowledge, and each mask of the result is
//! wanted. A bit has to be demanded if flipping it alone can change a wanted bit, or make the result undefined.
//! Run with `--nocapture` to see the table.

use std::fmt::Write;
use std::process::Command;

use rayon::prelude::*;
use veriptx_ir::intrinsics::IntegerOp;
use veriptx_ir::{Bits, OrderedMap};

use super::{Case, Known, LaneOp, Table, cases, known_in, subsets};

const WIDTH: u32 = 4;
const ALL: usize = (1 << WIDTH) - 1;

/// One question: which bits of the operand at `position` are demanded?
struct Question<'t> {
    table: &'t Table,
    position: usize,
    /// What is known of the other operand: a mask, and the bits under it.
    other: (usize, usize),
    wanted: usize,
}

/// The row of the table, and the instruction on `%a` and `%b`.
fn spelling(case: &Case) -> Option<(String, String)> {
    use IntegerOp::*;
    match case.op {
        LaneOp::Binary(op) => Some((op.to_string(), format!("{op} i4 %a, %b"))),
        LaneOp::Compare(predicate) => Some(("icmp".into(), format!("icmp {predicate} i4 %a, %b"))),
        LaneOp::Intrinsic(op @ (SMin | SMax | UMin | UMax)) => {
            Some(("min, max".into(), format!("call i4 @llvm.{op:?}.i4(i4 %a, i4 %b)").to_lowercase()))
        }
        _ => None,
    }
}

impl Question<'_> {
    fn best(&self) -> u32 {
        let result = |x: usize, y: usize| {
            self.table.results[if self.position == 0 { x | y << WIDTH } else { y | x << WIDTH }]
        };
        let inputs =
            || subsets(ALL & !self.other.0).flat_map(|rest| (0..=ALL).map(move |x| (x, rest | self.other.1)));
        let matters = |bit: &u32| {
            inputs().any(|(x, y)| match (result(x, y), result(x ^ 1 << bit, y)) {
                (Some(before), Some(after)) => (before ^ after) & self.wanted != 0,
                (before, _) => before.is_some(),
            })
        };
        (0..WIDTH).filter(matters).count() as u32
    }

    fn ours(&self) -> u32 {
        let bits = |value: usize| Bits::new(WIDTH, value as u64);
        let mut known = [Known::nothing(WIDTH), known_in(&bits(self.other.1), &bits(self.other.0))];
        known.swap(0, self.position);
        let Case { op, result, .. } = self.table.case;
        op.demands(&Bits::new(result, self.wanted as u64), &known)[self.position].count_ones()
    }

    /// A function in which `%x` is the operand in question.
    fn for_llvm(&self, number: usize) -> String {
        let ((mask, ones), result) = (self.other, self.table.case.result);
        let other = if mask == ALL { ones.to_string() } else { "%y".into() };
        let (a, b) = if self.position == 0 { ("%x", &*other) } else { (&*other, "%x") };
        let operation = spelling(&self.table.case).unwrap().1.replace("%a", a).replace("%b", b);
        format!(
            "define i{result} @f{number}(ptr %p, i4 %q) {{\n%x = load i4, ptr %p\n%open = and i4 %q, {}\n%y = or i4 %open, {ones}\n\
             %r = {operation}\n%seen = and i{result} %r, {}\nret i{result} %seen\n}}\n",
            ALL & !mask,
            self.wanted
        )
    }
}

/// How many bits LLVM demands in each question, or `None` if it is not installed.
fn llvms(questions: &[Question<'_>]) -> Option<Vec<u32>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text: String =
        questions.iter().enumerate().map(|(number, question)| question.for_llvm(number)).collect();
    std::fs::write(&file, text).unwrap();
    let output = Command::new("opt-22")
        .args(["-passes=print<demanded-bits>", "-disable-output"])
        .arg(file.path())
        .output()
        .ok()?;
    let printed = String::from_utf8_lossy(&output.stderr);
    let of_function = |text: &str| {
        let masks =
            text.lines().filter_map(|line| line.strip_prefix("DemandedBits: 0x")?.split_once(" for "));
        let of_x = masks.into_iter().find(|(_, subject)| subject.trim_start().starts_with("%x = "));
        of_x.map_or(0, |(mask, _)| u32::from_str_radix(mask, 16).unwrap().count_ones())
    };
    Some(printed.split("Printing analysis").skip(1).map(of_function).collect())
}

#[test]
fn demanded_bits_are_as_sharp_as_llvms_for_each_operation() {
    let binary = cases(WIDTH).into_iter().filter(|case| spelling(case).is_some());
    let tables: Vec<Table> = binary.map(Table::new).collect();
    let mut questions = Vec::new();
    for (table, position) in tables.iter().flat_map(|table| [(table, 0), (table, 1)]) {
        for other in subsets(ALL).flat_map(|mask| subsets(mask).map(move |ones| (mask, ones))) {
            questions.extend((1..1 << table.case.result).map(|wanted| Question {
                table,
                position,
                other,
                wanted,
            }));
        }
    }
    // LLVM takes time in proportion to the module for each line that it prints.
    let llvms =
        questions.par_chunks(400).map(llvms).collect::<Option<Vec<_>>>().map(|chunks| chunks.concat());
    assert!(llvms.is_some() || std::env::var_os("CI").is_none(), "CI needs opt-22");
    assert!(llvms.as_ref().is_none_or(|llvms| llvms.len() == questions.len()));

    let mut rows: OrderedMap<String, [u32; 4]> = OrderedMap::default();
    for (index, question) in questions.iter().enumerate() {
        let counts =
            [1, question.best(), question.ours(), llvms.as_ref().map_or(WIDTH, |llvms| llvms[index])];
        let row = rows.entry(spelling(&question.table.case).unwrap().0).or_default();
        row.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
    }
    rows.insert("all".into(), std::array::from_fn(|column| rows.values().map(|row| row[column]).sum()));
    let mut table = String::from("| operation | best | veriptx | LLVM 22 |\n|---|---|---|---|\n");
    for (name, [count, sums @ ..]) in &rows {
        let [best, ours, llvm] = sums.map(|sum| f64::from(sum) / f64::from(*count));
        let llvm = if llvms.is_some() { format!("{llvm:.2}") } else { "not installed".into() };
        writeln!(table, "| {name} | {best:.2} | {ours:.2} | {llvm} |").unwrap();
    }
    println!("{table}");
    assert!(rows.values().all(|[_, best, ours, llvm]| best <= ours && ours <= llvm), "{table}");
}
