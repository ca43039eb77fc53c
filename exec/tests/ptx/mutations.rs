//! Damaged PTX: the reader never panics, and what it gives is well formed.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use veriptx_ir::wellformed;
use veriptx_syntax::{ptx, text};

use crate::{SAMPLE, kernel};

/// One of each shape of instruction. `$0` to `$3` have 32, 32, 64 and 1 bits.
const INSTRUCTIONS: &str = "mad.hi.sat.s32 $0, $1, $1, 3; addc.cc.u64 $2, $2, 1; div.s32 $0, $1, $1; \
    dp2a.hi.s32.u32 $0, $1, $1, $1; lop3.or.b32 $0|$3, $1, $1, $1, 0x96, $3; bfe.s64 $2, $2, $1, 8; \
    prmt.b32.f4e $0, $1, $1, $1; setp.lt.and.ftz.f16x2 $3|_, $1, $1, !$3; set.eq.f32.s64 $0, $2, 0; \
    cvt.sat.s8.u64 $0, $2; cvt.pack.sat.u2.s32.b32 $0, $1, $1, 0; cvt.rn.bf16x2.f32 $0, $1, 1.5; \
    mov.b64 {$0, _}, $2; fma.rn.f64 $2, $2, $2, 0d3FF0000000000000; alloca.u64 $2, 16, 8; \
    { .reg .v2 .b32 v; AGAIN: ld.acquire.gpu.v2.b32 v, [$2+8]; @$3 bra AGAIN; } \
    @!$3 atom.global.v2.f32.add {$0, $1}, [$2], {$1, $1}; atom.cas.b32 $0, [$2], 1, $1; fence.sc.gpu; \
    shfl.sync.up.b32 $0|$3, $1, 1, 0, -1; cp.async.cg.shared.global [$1], [$2], 16, $1; \
    mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {$2, $2}, {$2}, {$2}, {$2, $2}; @$3 exit;";

fn pieces(text: &str) -> Vec<&str> {
    text.split_inclusive([' ', '.', ',', '[', '{', '(', ';']).collect()
}

/// Replaces up to two pieces by up to two others.
type Splice = (Index, usize, Index, usize);

fn damage(text: &str, splices: &[Splice]) -> String {
    static DONOR: LazyLock<Vec<&str>> = LazyLock::new(|| [pieces(SAMPLE), pieces(INSTRUCTIONS)].concat());
    let mut pieces = pieces(text);
    pieces.retain(|piece| *piece != " ");
    for (at, removed, from, inserted) in splices {
        let (at, graft) =
            (at.index(pieces.len()), DONOR.iter().skip(from.index(DONOR.len())).take(*inserted));
        pieces.splice(at..pieces.len().min(at + removed), graft.copied());
    }
    pieces.concat()
}

fn with_registers(text: &str) -> String {
    kernel(&text.replace("$0", "r0").replace("$1", "r1").replace("$2", "d0").replace("$3", "p0"))
}

/// The asm stands in a loop, and its result reaches a phi.
fn as_inline_asm(asm: &str) -> veriptx_ir::Module {
    let module = format!(
        "define void @k(ptr %p, i1 %c) {{\nentry:\nbr label %loop\nloop:\n%x = phi i32 [0, %entry], [%y, %loop]\n\
         %y = call i32 asm \"{}\", \"=r,r,l,b\"(i32 %x, ptr %p, i1 %c)\nbr label %loop\n}}",
        asm.replace('"', "\\22")
    );
    ptx::expand(&text::parse(&module).unwrap())
}

#[test]
fn the_instructions_are_read_when_they_are_whole() {
    ptx::parse(&with_registers(INSTRUCTIONS)).unwrap();
    assert!(!as_inline_asm(INSTRUCTIONS).to_string().contains(" asm "));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn damage_is_reported_or_harmless(
        splices in prop::collection::vec((any::<Index>(), 0..3usize, any::<Index>(), 0..3usize), 1..3),
        cut in prop::option::weighted(0.1, any::<Index>()),
    ) {
        let instructions = damage(INSTRUCTIONS, &splices);
        for mut text in [damage(SAMPLE, &splices), with_registers(&instructions)] {
            text.truncate(cut.map_or(usize::MAX, |cut| cut.index(text.len())));
            match ptx::parse(&text) {
                Ok(module) => prop_assert!(text::parse(&module.to_string()).is_ok(), "{}", text),
                Err(error) => prop_assert!(text.get(error.span).is_some() && !error.message.contains('\n')),
            }
        }
        prop_assert_eq!(wellformed::check_module(&as_inline_asm(&instructions)), Ok(()), "{}", instructions);
    }
}
