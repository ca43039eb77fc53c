//! `mma` that is sparse, block-scaled, or on floats of 8 bits or fewer, and the `ldmatrix` and `stmatrix` of bytes.

use super::{Fields, alternatives};
use crate::intrinsics::matrix::{dimensions, element};
use crate::intrinsics::{Intrinsic, Kind};

/// `E` stands for each float of 8 bits, and `X` for each of 8 or fewer.
const PRODUCTS: &[&str] = &[
    "{m16n8k16|m16n8k32}.row.col.f16.E.E.f16",
    "{m16n8k16|m16n8k32}.row.col.f32.E.E.f32",
    "{m16n8k32|sp.ordered.metadata.m16n8k64}.row.col.kind.f8f6f4.f16.X.X.f16",
    "{m16n8k32|sp.ordered.metadata.m16n8k64}.row.col.kind.f8f6f4.f32.X.X.f32",
    "{block.scale.m16n8k32|sp.ordered.metadata.block.scale.m16n8k64}.row.col.mxf8f6f4{|.scale.1x}.f32.X.X.f32.ue8m0",
    "{block.scale.m16n8k64|sp.ordered.metadata.block.scale.m16n8k128}.row.col.\
     {mxf4|mxf4.scale.2x|mxf4nvf4.scale.2x}.f32.e2m1.e2m1.f32.ue8m0",
    "{block.scale.m16n8k64|sp.ordered.metadata.block.scale.m16n8k128}.row.col.mxf4nvf4.scale.4x.f32.e2m1.e2m1.f32.ue4m3",
    "sp{|.ordered.metadata}.{m16n8k16|m16n8k32}.row.col.{bf16|f16.f16|f32.f32}",
    "sp{|.ordered.metadata}.{m16n8k8|m16n8k16}.row.col.tf32",
    "sp{|.ordered.metadata}.{m16n8k32|m16n8k64}.row.col{|.satfinite}.{s8|u8|s8.u8|u8.s8}",
    "sp{|.ordered.metadata}.{m16n8k64|m16n8k128}.row.col{|.satfinite}.{s4|u4|s4.u4|u4.s4}",
    "sp{|.ordered.metadata}.m16n8k64.row.col.f32.E.E.f32",
];

/// The name with the pointer's type, and so the state space; the registers for each matrix; the number of matrices.
const TRANSFERS: &[&str] = &[
    "ldmatrix.sync.aligned.{m16n16=2}.x{1|2}.trans.{b8|b8x16.b4x16_p64|b8x16.b6x16_p32}{.p0=|.p3=.shared}",
    "ldmatrix.sync.aligned.{m8n16=1}.x{1|2|4}.{b8x16.b4x16_p64|b8x16.b6x16_p32}{.p0=|.p3=.shared}",
    "stmatrix.sync.aligned.{m16n8=1}.x{1|2|4}.trans.{b8}{.p0=|.p3=.shared}",
];

pub(super) fn add(rows: &mut Vec<Intrinsic>) {
    for pattern in PRODUCTS {
        let pattern = pattern.replace('E', "{e4m3|e5m2}").replace('X', "{e4m3|e5m2|e3m2|e2m3|e2m1}");
        rows.extend(alternatives(&pattern).iter().filter_map(|(name, _)| product(name)));
    }
    for (name, chosen) in TRANSFERS.iter().flat_map(|it| alternatives(it)) {
        let registers = chosen[..2].iter().filter_map(|it| it.parse::<usize>().ok()).product();
        let head = &name[..name.rfind(chosen[2]).unwrap_or(0) - 1];
        let mnemonic = format!("{head}{}.{}", chosen[3], chosen[2]);
        rows.push(if name.starts_with("ld") {
            let (mut fields, loaded) = Fields::returning(registers, "i32");
            let ptx = format!("{mnemonic} {loaded}, [{}];", fields.next("ptr"));
            fields.into_row(&name, Kind::Synchronise, ptx)
        } else {
            let mut fields = Fields::new();
            let ptx = format!("{mnemonic} [{}], {};", fields.next("ptr"), fields.several(registers, "i32"));
            fields.into_row(&name, Kind::Synchronise, ptx)
        });
    }
}

fn product(name: &str) -> Option<Intrinsic> {
    let words: Vec<_> = name.split('.').collect();
    let word = |test: &dyn Fn(&str) -> bool| words.iter().copied().find(|word| test(word));
    let (geometry, kind) = (word(&|it| dimensions(it).is_some())?, word(&|it| it.contains("f4")));
    let is_type = |it: &&str| element(it).is_some() || it.starts_with('e') || it.starts_with("ue");
    let types = match words.iter().copied().filter(is_type).collect::<Vec<_>>()[..] {
        [a @ ("bf16" | "tf32")] => vec!["f32", a, a, "f32"],
        [a] => vec!["s32", a, a, "s32"],
        [d @ ("f16" | "f32"), c] => vec![d, "f16", "f16", c],
        [a, b] => vec!["s32", a, b, "s32"],
        ref all => all.into(),
    };
    // A float of fewer than 8 bits takes a byte, except in the kinds that have only 4-bit ones.
    let bits = element(types[1]).unwrap_or(if kind.is_some_and(|it| it.starts_with("mxf4")) { 4 } else { 8 });
    let ([m, n, k], is_sparse, is_scaled) =
        (dimensions(geometry)?, words[0] == "sp", words.contains(&"block"));
    let registers = |rows: usize| rows * k * bits / (32 * 32);
    let factor = if types[1] == "f16" { "<2 x half>" } else { "i32" };
    let (count, sum) = match types[0] {
        "f16" => (2, "<2 x half>"),
        "f32" => (4, "float"),
        _ => (4, "i32"),
    };

    let (mut f, result) = Fields::returning(count, sum);
    let mut operands = vec![
        result,
        f.several(registers(m) >> u8::from(is_sparse), factor),
        f.several(registers(n), factor),
        f.several(count, sum),
    ];
    if is_sparse {
        operands.extend([f.next("i32"), f.next("imm i32")]);
    }
    if is_scaled {
        operands.extend([f.next("i32"), f.several(2, "i16"), f.next("i32"), f.several(2, "i16")]);
    }
    let modifiers = [
        is_sparse.then(|| if words[1] == "ordered" { "sp::ordered_metadata" } else { "sp" }.into()),
        Some(format!("sync.aligned.{geometry}.row.col")),
        word(&|it| it == "satfinite").map(Into::into),
        kind.map(|kind| format!("kind::{kind}")),
        is_scaled.then(|| "block_scale".into()),
        word(&|it| it.ends_with('x')).map(|size| format!("scale_vec::{}", size.to_uppercase())),
        Some(types.join(".")),
    ];
    let ptx = format!(
        "mma.{} {};",
        modifiers.into_iter().flatten().collect::<Vec<_>>().join("."),
        operands.join(", ")
    );
    Some(f.into_row(&format!("mma.{name}"), Kind::Collective, ptx))
}
