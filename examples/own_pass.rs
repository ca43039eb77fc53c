//! A pass that turns a division by a power of two into a shift. That is wrong for `sdiv`, and the validator says so.

use veriptx::ir::{BinaryOp, Bits, Constant, Function, InstData, Op, text};
use veriptx::passes::{Context, Pass};
use veriptx::pipeline::Pipeline;
use veriptx::rewrite::{Edit, Proposal, Rewrite};
use veriptx::verify::Verdict;

struct DivisionToShift;

impl Pass for DivisionToShift {
    fn name(&self) -> &'static str {
        "division-to-shift"
    }

    fn propose(&self, _: Context<'_>, function: &mut Function) -> Proposal {
        let mut proposal = Proposal::default();
        for inst in Vec::from_iter(function.insts()) {
            let (rule, op, lhs, rhs) = match function[inst].op {
                Op::Binary { op: BinaryOp::UDiv, lhs, rhs } => ("unsigned", BinaryOp::LShr, lhs, rhs),
                Op::Binary { op: BinaryOp::SDiv, lhs, rhs } => ("signed", BinaryOp::AShr, lhs, rhs),
                _ => continue,
            };
            let Some(divisor) = function.as_int(rhs).filter(|it| it.count_ones() == 1) else { continue };
            let amount = Bits::new(divisor.width(), divisor.trailing_zeros().into());
            let rhs = function.constant(Constant::int(amount));
            let shift = InstData::new(Op::Binary { op, lhs, rhs }, function[inst].ty.clone());
            proposal.rewrites.push(Rewrite::new(rule, vec![Edit::Redefine { inst, as_data: shift.into() }]));
        }
        proposal
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = text::parse(
        "define i32 @f(i32 %x) {
           %a = udiv i32 %x, 8
           %b = sdiv i32 %x, 4
           %sum = add i32 %a, %b
           ret i32 %sum
         }",
    )?;
    let (optimized, report) = Pipeline::parse("dce")?.then(DivisionToShift).run(module)?;

    for (_, rewrite) in report.rewrites() {
        println!("{}: {} {}", rewrite.rule, rewrite.verdict, rewrite.reason.as_deref().unwrap_or_default());
    }
    print!("{}", *optimized);
    assert!(report.rewrites().map(|(_, it)| it.verdict).eq([Verdict::Proved, Verdict::Refuted]));
    Ok(())
}
