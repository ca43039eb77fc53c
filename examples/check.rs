//! Judges two ways to double a number.

use veriptx::check;
use veriptx::ir::text;
use veriptx::verify::{Solver, Verdict};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = |operation| {
        text::parse(&format!("define i32 @double(i32 %x) {{\n %y = {operation}\n ret i32 %y\n}}"))
    };
    let (source, solver) = (module("add i32 %x, %x")?, Solver::default());

    for (operation, expected) in [("shl i32 %x, 1", Verdict::Proved), ("shl nsw i32 %x, 1", Verdict::Refuted)]
    {
        let report = check::modules(&source, &module(operation)?, &solver)?;
        let function = &report.functions[0];
        println!("{operation}: {}", function.verdict);
        function.counterexample.iter().for_each(|counterexample| println!("{counterexample}"));
        assert_eq!(function.verdict, expected);
    }
    Ok(())
}
