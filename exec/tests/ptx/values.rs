//! What instructions compute, against values and formulas from the PTX ISA manual.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use veriptx_syntax::ptx;

use crate::{kernel, run};

/// The value that `code` leaves in `H`, `R` or `D`, which have 16, 32 and 64 bits. An operand such as `r:5` is
/// given once as a constant, which the reader may fold, and once in a register that is loaded from memory.
#[track_caller]
fn evaluate(code: &str) -> u64 {
    let (mut with_constants, mut with_registers, mut loads) = (String::new(), String::new(), String::new());
    let mut words = vec![0];
    for piece in code.split_inclusive([' ', ',', ';', '{', '}']) {
        let (word, end) = piece.split_at(piece.trim_end_matches([' ', ',', ';', '{', '}']).len());
        let Some((class, number)) = word.split_once(':').filter(|(_, number)| !number.is_empty()) else {
            with_constants += piece;
            with_registers += piece;
            continue;
        };
        let (index, width) =
            (words.len(), [("h", 16), ("r", 32), ("d", 64)].iter().find(|row| row.0 == class));
        loads += &format!(".reg .b{0} in{index}; ld.b{0} in{index}, [out+{1}];", width.unwrap().1, 8 * index);
        with_constants += &format!("{number}{end}");
        with_registers += &format!("in{index}{end}");
        words.push(match number.strip_prefix("0x").or_else(|| number.strip_prefix("0f")) {
            Some(digits) => u64::from_str_radix(digits, 16).unwrap(),
            None => number.parse::<i64>().unwrap() as u64,
        });
    }
    let [folded, computed] = [with_constants, with_registers].map(|code| {
        let text = kernel(&format!(
            ".reg .b16 H; .reg .b32 R; .reg .b64 D; mov.b16 H, 0; mov.b32 R, 0; mov.b64 D, 0; {loads}\n{code};
            cvt.u64.u16 d0, H; cvt.u64.u32 d1, R; or.b64 D, D, d0; or.b64 D, D, d1; st.b64 [out], D;"
        ));
        run(&ptx::parse(&text).unwrap_or_else(|error| panic!("{code}: {error}")), &words)[0]
    });
    assert_eq!(folded, computed, "{code}");
    computed
}

#[track_caller]
fn check(cases: &[(&str, u64)]) {
    for &(code, expected) in cases {
        let found = evaluate(code);
        assert!(found == expected, "{code}: {found:#x}, not {expected:#x}");
    }
}

#[test]
fn arithmetic() {
    check(&[
        ("add.sat.s32 R, r:0x7ffffffe, r:5", 0x7fff_ffff),
        ("sub.sat.s32 R, r:-2, r:0x7fffffff", 0x8000_0000),
        ("add.u16x2 R, r:0x0001ffff, r:0x00010001", 0x0002_0000),
        ("mul.hi.s16 H, h:-2, h:3", 0xffff),
        ("mul.hi.u64 D, d:-1, d:-1", u64::MAX - 1),
        ("mul.hi.s64 D, d:-1, d:-1", 0),
        ("mul.wide.s16 R, h:-2, h:300", -600i32 as u32 as u64),
        ("mad.wide.u32 D, r:-1, r:2, d:3", 0x2_0000_0001),
        ("mad.hi.sat.s32 R, r:0x40000000, r:8, r:0x7fffffff", 0x7fff_ffff),
        ("mul24.lo.s32 R, r:0x7fffffff, r:5", 0xffff_fffb),
        ("mul24.hi.u32 R, r:0xffffffff, r:0x10000", 0xff_ffff),
        ("mad24.hi.s32 R, r:0x800000, r:0x10000, r:1", 0xff80_0001),
        ("sad.s32 R, r:-3, r:4, r:10", 17),
        ("sad.u16 H, h:0xfffd, h:4, h:0", 0xfff9),
        ("abs.s32 R, r:0x80000000", 0x8000_0000),
        ("neg.s16 H, h:1", 0xffff),
        ("min.u32 R, r:-1, r:2", 2),
        ("min.relu.s32 R, r:-1, r:2", 0),
        ("max.s16x2 R, r:0xffff0005, r:0x00018000", 0x0001_0005),
        ("dp4a.s32.u32 R, r:0xff020304, r:0xff010101, r:1000", 1000 - 255 + 9),
        ("dp2a.lo.u32.s32 R, r:0x00020003, r:0x0505ff01, r:0", 1),
        ("dp2a.hi.s32.u32 R, r:0xffff0003, r:0x02800000, r:0", 3 * 128 - 2),
    ]);
}

#[test]
fn division_has_no_undefined_behaviour() {
    check(&[
        ("div.s32 R, r:-7, r:2", 0xffff_fffd),
        ("rem.s32 R, r:-7, r:2", 0xffff_ffff),
        ("div.u16 H, h:0xffff, h:0xffff", 1),
        ("div.s32 R, r:0x80000000, r:-1", 0x8000_0000),
        ("rem.s64 D, d:0x8000000000000000, d:-1", 0),
        ("div.u32 r0, r:1, r:0; setp.eq.u32 p0, r0, r0; @p0 bra L; trap; L: mov.u32 R, 1", 1),
        ("rem.s32 r0, r1, r2; mov.u32 R, 1", 1),
    ]);
}

#[test]
fn carries() {
    check(&[
        ("add.cc.u32 r0, r:-1, r:1; addc.u32 R, r:5, r:0", 6),
        ("add.cc.u32 r0, r:-1, r:0; addc.u32 R, r:5, r:0", 5),
        ("add.cc.u32 r0, r:-1, r:1; addc.cc.u32 r0, r:-1, r:0; addc.u32 R, 0, 0", 1),
        ("add.cc.u32 r0, r:-1, r:1; addc.u32 r0, r:1, r:1; addc.u32 R, 0, 0", 1),
        ("sub.cc.u64 d0, d:0, d:1; subc.u64 D, d:5, d:2", 2),
        ("sub.cc.u32 r0, r:0, r:1; subc.cc.u32 r0, r:7, r:7; subc.u32 R, 9, 0", 8),
        ("sub.cc.u32 r0, r:1, r:1; subc.cc.u32 r0, r:7, r:7; subc.u32 R, 9, 0", 9),
        ("mad.lo.cc.u32 r0, r:-1, r:-1, r:-1; madc.hi.u32 R, r:-1, r:-1, 0", 0xffff_ffff),
        ("add.cc.u32 r0, r:-1, r:1; setp.eq.u32 p0, r:0, 1; @p0 add.cc.u32 r0, 0, 0; addc.u32 R, 0, 0", 1),
    ]);
}

#[test]
fn shifts_clamp() {
    check(&[
        ("shl.b32 R, r:1, r:32", 0),
        ("shl.b16 H, h:1, r:0x101", 0),
        ("shl.b64 D, d:1, r:63", 1 << 63),
        ("shr.u64 D, d:-1, r:64", 0),
        ("shr.b32 R, r:-1, r:31", 1),
        ("shr.s16 H, h:0x8000, r:-1", 0xffff),
        ("shf.l.wrap.b32 R, r:0xa0000000, r:1, r:36", 0x1a),
        ("shf.l.clamp.b32 R, r:7, r:9, r:36", 7),
        ("shf.r.wrap.b32 R, r:0x10, r:3, r:4", 0x3000_0001),
        ("shf.r.clamp.b32 R, r:7, r:9, r:32", 9),
    ]);
}

#[test]
fn bits() {
    check(&[
        ("cnot.b32 R, r:0", 1),
        ("popc.b64 R, d:-2", 63),
        ("clz.b64 R, d:0", 64),
        ("brev.b32 R, r:6", 0x6000_0000),
        ("bfind.u32 R, r:0", 0xffff_ffff),
        ("bfind.s64 R, d:-9", 3),
        ("bfind.shiftamt.u32 R, r:0x100", 23),
        ("bfind.shiftamt.s32 R, r:-1", 0xffff_ffff),
        ("bfe.s64 D, d:0x8000000000000000, r:60, r:0x110", -8i64 as u64),
        ("bfi.b64 D, d:0xff, d:1, r:60, r:8", 0xf000_0000_0000_0001),
        ("fns.b32 R, r:0xaaaaaaaa, r:2, r:-1", 1),
        ("lop3.and.b32 _|p0, r:1, r:1, r:1, 0x80, 1; selp.b32 R, 4, 5, p0", 4),
        ("prmt.b32 R, r:0x33221180, r:0x77665544, r:0xf4708", 0x4477_80ff),
    ]);
}

#[test]
fn every_table_of_lop3_gives_itself() {
    for table in 0..256 {
        assert_eq!(evaluate(&format!("lop3.b32 R, r:0xf0, r:0xcc, r:0xaa, {table}")) & 0xff, table);
    }
}

#[test]
fn modes_of_prmt() {
    for (mode, results) in [
        ("f4e", [0x03020100, 0x04030201, 0x05040302, 0x06050403]),
        ("b4e", [0x05060700, 0x06070001, 0x07000102, 0x00010203]),
        ("rc8", [0x00000000, 0x01010101, 0x02020202, 0x03030303]),
        ("ecl", [0x03020100, 0x03020101, 0x03020202, 0x03030303]),
        ("ecr", [0x00000000, 0x01010100, 0x02020100, 0x03020100]),
        ("rc16", [0x01000100, 0x03020302, 0x01000100, 0x03020302]),
    ] {
        let result =
            |control| evaluate(&format!("prmt.b32.{mode} R, r:0x03020100, r:0x07060504, r:{control}"));
        assert_eq!([12, 13, 14, 15].map(result), results, "{mode}");
    }
}

#[test]
fn comparisons() {
    check(&[
        ("set.lt.u32.s32 R, r:-1, r:0", 0xffff_ffff),
        ("set.lo.u32.u32 R, r:-1, r:0", 0),
        ("set.hs.f32.u16 R, h:2, h:2", 0x3f80_0000),
        ("set.ne.u32.f32 R, r:0f7fc00000, r:0f00000000", 0),
        ("set.neu.u32.f32 R, r:0f7fc00000, r:0f00000000", 0xffff_ffff),
        ("set.gt.u32.f32 R, r:0f00000001, r:0f00000000", 0xffff_ffff),
        ("set.gt.ftz.u32.f32 R, r:0f00000001, r:0f00000000", 0),
        ("mov.b32 r0, r:0x3c004000; mov.b32 r1, r:0x40003c00; set.lt.f16x2.f16x2 R, r0, r1", 0x3c00_0000),
        ("mov.b32 r0, r:0x3f804000; mov.b32 r1, r:0x40003f80; set.gt.u32.bf16x2 R, r0, r1", 0xffff),
        ("mov.pred p2, 1; setp.eq.and.s32 p0|p1, r:1, r:2, !p2; selp.b32 R, 4, 5, p1", 5),
        ("mov.pred p2, 1; setp.eq.and.s32 p2|p1, r:1, r:2, p2; selp.b32 R, 4, 5, p1", 4),
        ("slct.u32.s32 R, r:4, r:5, r:0", 4),
        ("slct.u32.f32 R, r:4, r:5, r:0f80000000", 4),
        ("slct.u32.f32 R, r:4, r:5, r:0f7fc00000", 5),
        ("slct.ftz.u32.f32 R, r:4, r:5, r:0f80000001", 4),
    ]);
}

#[test]
fn conversions_and_moves() {
    check(&[
        ("cvt.s64.s8 D, r:0x180", -128i64 as u64),
        ("cvt.u64.s16 D, h:-1", u64::MAX),
        ("cvt.s32.u16 R, h:-1", 0xffff),
        ("cvt.s8.u32 R, r:0x80", 0xffff_ff80),
        ("cvt.u16.s8 R, r:0x80", 0xff80),
        ("cvt.sat.u8.s32 R, r:-5", 0),
        ("cvt.sat.s8.s32 R, r:-500", 0xffff_ff80),
        ("cvt.sat.s32.u32 R, r:-1", 0x7fff_ffff),
        ("cvt.sat.u64.s32 D, r:-1", 0),
        ("cvt.sat.u32.s64 R, d:0x100000000", 0xffff_ffff),
        ("cvt.pack.sat.s16.s32 R, r:-40000, r:40000", 0x8000_7fff),
        ("cvt.pack.sat.u4.s32.b32 R, r:20, r:-1, r:0xab123456", 0x1234_56f0),
        ("cvt.rn.f32.u32 R, r:-1", 0x4f80_0000),
        ("cvt.rn.f16.f32 H, r:0f3f800000", 0x3c00),
        ("cvt.rzi.s8.f32 R, r:0fc4000000", 0xffff_ff80),
        ("cvt.rn.f16x2.f32 R, r:0f3f800000, r:0f40000000", 0x3c00_4000),
        ("mov.b64 D, {h:1, h:2, h:3, h:4}", 0x0004_0003_0002_0001),
        ("mov.b64 {_, R}, d:0x500000006", 5),
        ("st.u32 [out], r:0x8081; ld.s8 R, [out+1]", 0xffff_ff80),
        ("st.u64 [out], d:0x100000002; ld.relaxed.gpu.v2.u32 {_, R}, [out]", 1),
        ("st.u32 [out], r:0; atom.dec.u32 r0, [out], r:9; atom.max.s32 R, [out], r:-1", 9),
        (
            ".param .b32 x; st.param.b16 [x+2], h:0x8001; st.param.b16 [x], h:2; ld.param.b32 R, [x]",
            0x8001_0002,
        ),
        ("mov.b32 R, 010 + 0b11 * -2 - (-8 >> 1) + WARP_SZ", 38),
    ]);
}

fn bit(value: u32, index: u32) -> bool {
    value >> index & 1 == 1
}

fn from_bits(bit: impl Fn(u32) -> bool) -> u64 {
    (0..32).map(|index| u64::from(bit(index)) << index).sum()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn bit_fields_follow_the_manual_bit_by_bit(a: u32, b: u32, position in 0..40u32, len in 0..40u32) {
        // Only the low byte of a position or a length counts.
        let field = format!("r:{}, r:{}", position + 0x100, len + 0x200);
        for (ty, signed) in [("u32", false), ("s32", true)] {
            let sign = signed && len != 0 && bit(a, (position + len - 1).min(31));
            let expected = from_bits(|i| if i < len && position + i < 32 { bit(a, position + i) } else { sign });
            prop_assert_eq!(evaluate(&format!("bfe.{ty} R, r:{a}, {field}")), expected);

            for (mode, kept) in [("clamp", len.min(32)), ("wrap", len % 32)] {
                let sign = signed && kept != 0 && bit(a, kept - 1);
                let expected = from_bits(|i| if i < kept { bit(a, i) } else { sign });
                prop_assert_eq!(evaluate(&format!("szext.{mode}.{ty} R, r:{a}, r:{len}")), expected);
            }
        }
        let within = |i, position, len| position <= i && i < position + len;
        let expected = from_bits(|i| if within(i, position, len) { bit(a, i - position) } else { bit(b, i) });
        prop_assert_eq!(evaluate(&format!("bfi.b32 R, r:{a}, r:{b}, {field}")), expected);

        let mask = |mode| evaluate(&format!("bmsk.{mode}.b32 R, r:{position}, r:{len}"));
        prop_assert_eq!(mask("clamp"), from_bits(|i| within(i, position, len)));
        prop_assert_eq!(mask("wrap"), from_bits(|i| within(i, position % 32, len % 32)));
    }

    #[test]
    fn fns_walks_from_its_base(mask: u32, base in 0..32u32, offset in -12..12i32) {
        let walk: Vec<_> = match offset {
            0 => vec![base],
            1.. => (base..32).collect(),
            _ => (0..=base).rev().collect(),
        };
        let found = walk.into_iter().filter(|&i| bit(mask, i)).nth(offset.unsigned_abs().saturating_sub(1) as usize);
        prop_assert_eq!(evaluate(&format!("fns.b32 R, r:{mask}, r:{base}, r:{offset}")), u64::from(found.unwrap_or(!0)));
    }
}
