//! Saboteur emitters that back their PTX with a certificate. A wrong one must cost only the proof.

use fastrand::Rng;
use veriptx::internal::ptx::{Certified, emit_certified, prove_certified};
use veriptx::ir::{AddrSpace, Block, Inst, Module, Value, text};
use veriptx::ptx::Options;
use veriptx::verify::{Solver, Verdict};
use veriptx_ir::semantics::Sign;
use veriptx_verify::certificate::lowering::{Certificate, Holding, Linear};

const SEEDS: u64 = 24;

/// Each function of `victims.ll`, and what it is misread as.
fn victims() -> Vec<(Module, Vec<Module>)> {
    let victim = |piece: &str| {
        let (header, body) = piece.split_at(piece.find("define").unwrap());
        let misread = |edit: &str| {
            let (old, new) = edit.split_once(" => ").unwrap();
            assert!(body.contains(old), "{old}");
            text::parse(&body.replacen(old, new, 1)).unwrap()
        };
        let edits = header.lines().filter_map(|line| line.strip_prefix("; misread: "));
        (text::parse(body).unwrap(), edits.map(misread).collect())
    };
    include_str!("victims.ll").split("\n\n").skip(1).map(victim).collect()
}

fn emit(module: &Module) -> Certified {
    emit_certified(module, &Options::default()).unwrap()
}

fn verdict(module: &Module, ptx: &Certified, solver: &Solver) -> Verdict {
    prove_certified(module, ptx, &Options::default(), solver)[0].1.verdict
}

/// Changes about a third of the claims. `other` is a larger function, so some of its parts are not in the victim.
fn spoil(certificate: &mut Certificate, other: &Module, random: &mut Rng) {
    let function = other.definitions().next().unwrap();
    let (insts, blocks): (Vec<Inst>, &[Block]) = (function.insts().collect(), &function.layout);
    let value = |random: &mut Rng| match random.u8(..4) {
        0 => Value::Param(random.u32(..5)),
        _ => Value::Inst(*random.choice(&insts).unwrap()),
    };
    let Certificate { first_line, labels, phis, results, reads, operands, spellings, steps, frame, guests } =
        certificate;
    *first_line += u32::from(random.u8(..8) == 0);
    for block in labels.values_mut() {
        *block = if random.u8(..3) == 0 { *random.choice(blocks).unwrap() } else { *block };
    }
    for (_, holding) in phis.values_mut().flatten().chain(results.values_mut().flatten()) {
        *holding = match random.u8(..12) {
            0 | 1 => Holding { value: value(random), ..*holding },
            2 => Holding { lane: random.u32(..3), offset: random.i64(-4..8), ..*holding },
            3 => Holding { space: AddrSpace(random.u32(..9)), ..*holding },
            _ => *holding,
        };
    }
    for part in reads.values_mut().flatten() {
        *part = if random.bool() { (*random.choice(&insts).unwrap(), random.u64(..9)) } else { *part };
    }
    for spelling in spellings.values_mut() {
        spelling.fused = random.bool().then(|| random.usize(..3));
        spelling.opcodes.extend(random.choice(["fma.rn.f32", "div.approx.f32", ""]).map(String::from));
    }
    steps.values_mut().for_each(|step| *step = random.u64(..18));
    operands.retain(|_, _| random.bool());
    if random.u8(..3) == 0 {
        let sign = if random.bool() { Sign::Signed } else { Sign::Unsigned };
        let (position, scale, offset) = (random.usize(..4), random.u64(..5), random.u64(..5));
        let linear = Linear { position, value: value(random), sign, scale, offset };
        operands.entry(*random.choice(&insts[..4]).unwrap()).or_default().push(linear);
    }
    guests.extend((random.u8(..4) == 0).then(|| (value(random), value(random))));
    if random.u8(..4) == 0 {
        frame.extend(insts.iter().map(|&inst| (inst.into(), 4 * random.u64(..4))));
    }
}

/// `ptx`, with its certificate spoiled in many ways.
fn spoiled(ptx: &Certified) -> impl Iterator<Item = Certified> {
    let other = victims().into_iter().map(|it| it.0).max_by_key(|it| it.functions[0].size()).unwrap();
    (0..SEEDS).map(move |seed| {
        let mut ptx = ptx.clone();
        ptx.certificates.values_mut().for_each(|it| spoil(it, &other, &mut Rng::with_seed(seed)));
        ptx
    })
}

#[test]
fn wrong_ptx_is_not_proved_whatever_its_certificate_says() {
    let solver = Solver::default();
    for (victim, misreadings) in victims() {
        assert!(!misreadings.is_empty());
        for misread in misreadings {
            let wrong = emit(&misread);
            assert_eq!(verdict(&misread, &wrong, &solver), Verdict::Proved, "{misread}");
            let borrowed = Certified { certificates: emit(&victim).certificates, ..wrong.clone() };
            for ptx in spoiled(&wrong).chain([wrong.clone(), borrowed]) {
                let what = (&ptx.output.text, &ptx.certificates);
                assert_ne!(verdict(&victim, &ptx, &solver), Verdict::Proved, "{}\n{:?}", what.0, what.1);
            }
        }
    }
}

#[test]
fn a_wrong_certificate_costs_right_ptx_at_most_its_proof() {
    let (solver, mut lost) = (Solver::default(), 0);
    for (victim, _) in victims() {
        let right = emit(&victim);
        assert_eq!(verdict(&victim, &right, &solver), Verdict::Proved, "{victim}");
        for ptx in spoiled(&right) {
            let verdict = verdict(&victim, &ptx, &solver);
            assert!(matches!(verdict, Verdict::Proved | Verdict::Unknown), "{verdict:?}: {victim}");
            lost += usize::from(verdict == Verdict::Unknown);
        }
    }
    assert!(lost > 0, "the certificate is not read");
}

/// The certificate makes the product with `contract` the same term as the one without.
#[test]
fn a_rounded_product_is_not_fused_in_place_of_its_twin() {
    let source = |flag| {
        let body = format!(
            "%twin = fmul contract float %a, %b
             %product = fmul {flag} float %a, %b
             %sum = fadd contract float %product, %c
             ret float %sum"
        );
        text::parse(&format!("define float @f(float %a, float %b, float %c) {{\n{body}\n}}")).unwrap()
    };
    let (mut fused, solver) = (emit(&source("contract")), Solver::default());
    let spellings = fused.certificates.values_mut().flat_map(|it| it.spellings.values_mut());
    spellings.filter(|it| it.fused.is_none()).for_each(|it| it.opcodes[0] = "mul.rn.f32".into());
    assert_eq!(verdict(&source("contract"), &fused, &solver), Verdict::Proved);
    assert_ne!(verdict(&source(""), &fused, &solver), Verdict::Proved);
    fused.certificates.values_mut().for_each(|it| it.labels.clear());
    assert_ne!(verdict(&source(""), &fused, &solver), Verdict::Proved);
}

/// With a zero for its divisor the IR would be undefined, and so would make any claim true, this one too.
#[test]
fn a_wrong_operand_does_not_prove_itself() {
    let source = |op| {
        let body = format!("%r = {op} i32 %a, %b\nret i32 %r");
        text::parse(&format!("define i32 @f(i32 %a, i32 %b) {{\n{body}\n}}")).unwrap()
    };
    let (victim, mut wrong) = (source("udiv"), emit(&source("add")));
    let division = victim.functions[0].insts().next().unwrap();
    let zero = Linear { position: 1, value: Value::Param(1), sign: Sign::Signed, scale: 0, offset: 0 };
    wrong.certificates.values_mut().for_each(|it| it.operands.entry(division).or_default().push(zero));
    assert_ne!(verdict(&victim, &wrong, &Solver::default()), Verdict::Proved);
}
