use super::primitive;

const NAN: u64 = 0x7fff_ffff;
const INFINITY: u64 = 0x7f80_0000;
const MINUS: u64 = 0x8000_0000;

fn single(value: f32) -> u64 {
    value.to_bits().into()
}

#[track_caller]
fn check(mnemonic: &str, args: &[u64], expected: &[u64]) {
    let functions = primitive(mnemonic, args.len(), expected.len()).expect("the instruction is known");
    let results: Vec<_> = functions.iter().map(|function| function(args).unwrap()).collect();
    assert!(results == expected, "{mnemonic} {args:x?} gives {results:x?}, not {expected:x?}");
    for function in functions {
        assert_eq!(function(&[]), None);
        assert!(function(&[u64::MAX; 5]).is_some());
    }
}

#[test]
fn each_mode_rounds_its_own_way() {
    let (one, tiny) = (single(1.0), single(1e-30));
    check("add.rn.f32", &[one, tiny], &[one]);
    check("add.rp.f32", &[one, tiny], &[one + 1]);
    check("sub.rz.f32", &[one, tiny], &[one - 1]);
    check("sub.rm.f32", &[one, one], &[MINUS]);
    check("mul.rz.f32", &[single(f32::MAX), single(2.0)], &[single(f32::MAX)]);
    check("fma.rp.f32", &[tiny, tiny, one], &[one + 1]);
    check("fma.rm.f32", &[one, one, one | MINUS], &[MINUS]);
    check("mad.rz.f64", &[1, 1 | 1 << 63, 1f64.to_bits()], &[1f64.to_bits() - 1]);
    check("rcp.rn.f32", &[single(3.0)], &[0x3eaa_aaab]);
    check("rcp.rz.f32", &[single(3.0)], &[0x3eaa_aaaa]);
    check("sqrt.rm.f64", &[2f64.to_bits()], &[0x3ff6_a09e_667f_3bcc]);
    check("sqrt.rp.f64", &[2f64.to_bits()], &[0x3ff6_a09e_667f_3bcd]);
    check("div.rn.f32", &[0, 0], &[NAN]);
}

#[test]
fn modifiers_flush_and_clamp() {
    check("add.f32", &[1, 1], &[2]);
    check("add.ftz.f32", &[1 | MINUS, MINUS], &[MINUS]);
    check("mul.ftz.f32", &[single(f32::MIN_POSITIVE), single(0.5)], &[0]);
    check("neg.ftz.f32", &[1], &[MINUS]);
    check("add.sat.f32", &[single(0.75), single(0.75)], &[single(1.0)]);
    check("sub.sat.f32", &[INFINITY, INFINITY], &[0]);
    check("fma.rn.relu.f16x2", &[0xbc00_7e00, 0x3c00_3c00, 0], &[0x0000_7fff]);
    check("add.ftz.f16x2", &[0x0001_3c00, 0x0001_3c00], &[0x0000_4000]);
    check("fma.rn.bf16x2", &[0x4000_3f80, 0x4040_3f80, 0x3f80_3f80], &[0x40e0_4000]);
    check("abs.bf16x2", &[0xbf80_8001], &[0x3f80_0001]);
    check("copysign.f32", &[single(-1.0), single(2.0)], &[single(-2.0)]);
}

#[test]
fn extremes_order_zeros_and_pass_over_nans() {
    check("min.f32", &[0, MINUS], &[MINUS]);
    check("max.f32", &[MINUS, 0], &[0]);
    check("min.f32", &[NAN, single(2.0)], &[single(2.0)]);
    check("max.NaN.f32", &[single(2.0), 0xffc0_0000], &[NAN]);
    check("max.xorsign.abs.f32", &[single(-3.0), single(-2.0)], &[single(3.0)]);
    check("min.xorsign.abs.f32", &[single(-3.0), single(2.0)], &[single(-2.0)]);
    check("max.f16x2", &[0x3c00_c000, 0x4000_bc00], &[0x4000_bc00]);
}

#[test]
fn approximations_keep_the_special_cases() {
    check("ex2.approx.f32", &[single(-130.0)], &[1 << 19]);
    check("ex2.approx.ftz.f32", &[single(-130.0)], &[0]);
    check("ex2.approx.f16x2", &[0xfc00_4200], &[0x0000_4800]);
    check("lg2.approx.ftz.f32", &[1], &[INFINITY | MINUS]);
    check("sin.approx.f32", &[INFINITY], &[NAN]);
    check("cos.approx.f32", &[MINUS], &[single(1.0)]);
    check("tanh.approx.f32", &[INFINITY | MINUS], &[single(-1.0)]);
    check("rsqrt.approx.f32", &[MINUS], &[INFINITY | MINUS]);
    check("div.approx.f32", &[single(3e38), single(3e38)], &[0]);
    check("div.approx.f32", &[INFINITY, single(3e38)], &[NAN]);
    check("div.full.f32", &[single(3e38), single(3e38)], &[single(1.0)]);
    check("rcp.approx.ftz.f64", &[3f64.to_bits() | 0xffff_ffff], &[0x3fd5_5555_0000_0000]);
    check("rsqrt.approx.ftz.f64", &[(-1f64).to_bits()], &[0x7fff_ffff_0000_0000]);
}

#[test]
fn comparisons_know_nans_and_pairs() {
    check("setp.ne.f32", &[NAN, 0], &[0, 1]);
    check("setp.neu.f32", &[NAN, 0], &[1]);
    check("setp.num.f32", &[0, INFINITY], &[1]);
    check("setp.eq.ftz.f32", &[1, MINUS], &[1]);
    check("setp.lt.xor.f64", &[0, 1, 1], &[0, 1]);
    check("setp.gt.f16x2", &[0x4000_4000, 0x3c00_4200], &[0, 1]);
    check("set.gt.f16x2.f16x2", &[0x4000_4000, 0x3c00_4200], &[0x3c00_0000]);
    check("set.le.u32.bf16x2", &[0x4000_4000, 0x3f80_4200], &[0x0000_ffff]);
    check("set.lt.and.f32.s32", &[0xffff_ffff, 0, 1], &[single(1.0)]);
    check("set.nan.u32.f32", &[0, NAN], &[0xffff_ffff]);
    check("testp.normal.f32", &[MINUS], &[1]);
    check("testp.subnormal.f64", &[1], &[1]);
    check("testp.finite.f32", &[NAN], &[0]);
}

#[test]
fn conversions_to_integers_clamp() {
    check("cvt.rni.s32.f32", &[single(2.5)], &[2]);
    check("cvt.rmi.s16.f32", &[single(-0.5)], &[0xffff]);
    check("cvt.rpi.s32.f32", &[1], &[1]);
    check("cvt.rpi.ftz.s32.f32", &[1], &[0]);
    check("cvt.rzi.u32.f32", &[single(-7.0)], &[0]);
    check("cvt.rzi.sat.s8.f16", &[0xfc00], &[0x80]);
    check("cvt.rzi.u64.f32", &[INFINITY], &[u64::MAX]);
    check("cvt.rzi.s32.f32", &[NAN], &[0]);
    check("cvt.rzi.u64.f32", &[NAN], &[1 << 63]);
    check("cvt.rzi.s32.f64", &[f64::NAN.to_bits()], &[1 << 31]);
}

#[test]
fn conversions_to_floats_round_once() {
    check("cvt.rz.f32.u64", &[u64::MAX], &[0x5f7f_ffff]);
    check("cvt.rm.f32.s32", &[0x8000_0001], &[0xcf00_0000]);
    check("cvt.rn.bf16.u64", &[1 << 60 | 1 << 52 | 1], &[0x5d81]);
    check("cvt.rn.f16.f64", &[(1.0 + 2f64.powi(-11)).to_bits() + 1], &[0x3c01]);
    check("cvt.rni.f32.f32", &[single(-0.5)], &[MINUS]);
    check("cvt.ftz.f64.f32", &[1], &[0]);
    check("cvt.rn.ftz.f16.f32", &[single(6e-8)], &[1]);
    check("cvt.sat.f32.f32", &[single(-4.0)], &[0]);
    check("cvt.rn.f16.f32", &[single(1e9)], &[0x7c00]);
    check("cvt.rn.satfinite.f16.f32", &[INFINITY | MINUS], &[0xfbff]);
    check("cvt.rn.relu.bf16x2.f32", &[single(1.0), single(-1.0)], &[0x3f80_0000]);
    check("cvt.rna.tf32.f32", &[0x3f80_1000], &[0x3f80_2000]);
    check("cvt.rn.tf32.f32", &[0x3f80_1000], &[0x3f80_0000]);
    check("cvt.rna.satfinite.tf32.f32", &[single(f32::MAX)], &[0x7f7f_e000]);
    check("cvt.rn.satfinite.e4m3x2.f32", &[single(-1e9), NAN], &[0xfe7f]);
    check("cvt.rn.satfinite.e5m2x2.f16x2", &[0x7c00_3c00], &[0x7b3c]);
    check("cvt.rn.f16x2.e4m3x2", &[0x7e01], &[0x5f00_1800]);
}

#[test]
fn what_is_not_understood_is_refused() {
    for (mnemonic, arguments, results) in [
        ("add.f32", 3, 1),
        ("add.f32", 2, 2),
        ("add.s32", 2, 1),
        ("add.f64x2", 2, 1),
        ("fma.rn.oob.f16", 3, 1),
        ("min.xorsign.f32", 2, 1),
        ("cvt.s32.f32", 1, 1),
        ("cvt.u32.u16", 1, 1),
        ("setp.lt.f32", 2, 3),
        ("sin", 1, 1),
    ] {
        assert!(primitive(mnemonic, arguments, results).is_none(), "{mnemonic}");
    }
}

#[test]
fn every_float_instruction_of_the_intrinsic_table_is_known() {
    let instructions: Vec<_> = veriptx_ir::intrinsics::all()
        .filter(|row| row.kind == veriptx_ir::intrinsics::Kind::Pure)
        .filter_map(|row| row.ptx?.split_once(' '))
        .filter(|(mnemonic, _)| ["f16", "f32", "f64"].iter().any(|ty| mnemonic.contains(ty)))
        // Stochastic rounding is not run: see docs/floats.md.
        .filter(|(mnemonic, _)| !mnemonic.starts_with("cvt.rs."))
        .collect();
    assert!(!instructions.is_empty());
    for (mnemonic, operands) in instructions {
        assert!(primitive(mnemonic, operands.matches(',').count(), 1).is_some(), "{mnemonic}");
    }
}
