//! `tcgen05.ld`, `tcgen05.st` and `tcgen05.mma`.

use super::{Fields, alternatives};
use crate::intrinsics::{Intrinsic, Kind};

pub(super) fn add(rows: &mut Vec<Intrinsic>) {
    for (shape, unit) in [("16x64b", 1), ("32x32b", 1), ("16x32bx2", 1), ("16x128b", 2), ("16x256b", 4)] {
        for repeats in (0..8).map(|power| 1 << power).filter(|repeats| unit * repeats <= 128) {
            rows.extend(
                ["ld", "st"].map(|verb| transfer(verb, &format!("{shape}.x{repeats}"), unit * repeats)),
            );
        }
    }
    rows.extend(PRODUCTS.iter().flat_map(|it| alternatives(it)).map(|(name, _)| product(&name)));
}

fn transfer(verb: &str, shape: &str, registers: usize) -> Intrinsic {
    let ty = if registers == 1 { "i32".into() } else { format!("<{registers} x i32>") };
    let (mut fields, loaded) =
        if verb == "ld" { Fields::returning(1, &ty) } else { (Fields::new(), String::new()) };
    let mut place = format!("[{}]", fields.next("p6"));
    if shape.starts_with("16x32bx2") {
        place += &format!(", {}", fields.next("imm i64"));
    }
    let (operands, packing) = match verb {
        "ld" => (format!("{loaded}, {place}"), "|.pack::16b"),
        _ => (format!("{place}, {}", fields.several(1, &ty)), "|.unpack::16b"),
    };
    let ptx = format!("tcgen05.{verb}.sync.aligned.{shape}{}.b32 {operands};", fields.choice("i1", packing));
    fields.into_row(&format!("tcgen05.{verb}.{shape}"), Kind::Synchronise, ptx)
}

const PRODUCTS: &[&str] = &[
    "{|sp.}{shared|tensor}{|.scale_d}{|.disable_output_lane.cg1|.disable_output_lane.cg2}",
    "{|sp.}tensor{|.scale_d}{|.disable_output_lane.cg1|.disable_output_lane.cg2}.ashift",
    "{|sp.}{shared|tensor}.{mxf8f6f4|mxf4}.block_scale{|.block32}",
    "{|sp.}{shared|tensor}.mxf4nvf4.block_scale.{block16|block32}",
    "ws.{|sp.}{shared|tensor}{|.zero_col_mask}",
];

fn product(name: &str) -> Intrinsic {
    let word = |stem: &str| name.split('.').find(|word| word.starts_with(stem));
    let has = |stem| word(stem).is_some();
    let dotted = |stem| word(stem).map(|word| format!(".{word}")).unwrap_or_default();
    let mut f = Fields::new();
    let address = |f: &mut Fields| format!("[{}]", f.next("p6"));

    let mut operands =
        vec![address(&mut f), if has("tensor") { address(&mut f) } else { f.next("i64") }, f.next("i64")];
    let (descriptor, accumulates) = (f.next("i32"), f.next("i1"));
    operands.extend(has("sp").then(|| address(&mut f)));
    operands.push(descriptor);
    let last =
        has("scale_d").then(|| f.next("imm i64")).or_else(|| has("zero_col_mask").then(|| f.next("i64")));
    operands
        .extend(word("cg").map(|group| f.several(1, if group == "cg1" { "<4 x i32>" } else { "<8 x i32>" })));
    operands.extend(has("block_scale").then(|| [address(&mut f), address(&mut f)]).into_iter().flatten());
    operands.extend([accumulates].into_iter().chain(last));

    let kind = match word("mxf") {
        Some(kind) => format!("{kind}.block_scale{}{}", dotted("block16"), dotted("block32")),
        None => f.choice("i32", if has("scale_d") { "f16|tf32" } else { "f16|tf32|f8f6f4|i8" }),
    };
    let group = match word("cg") {
        Some(group) => group[2..].to_owned(),
        None if has("ws") => "1".into(),
        None => f.choice("i32", "!|1|2"),
    };
    let buffer = if has("ws") { f.choice("i32", "b0|b1|b2|b3") } else { "a".into() };
    let usage = f.choice("i32", if has("ashift") { "discard|lastuse" } else { "discard|lastuse|fill|use" });
    let ptx = format!(
        "tcgen05.mma{}{}.cta_group::{group}.kind::{kind}{}.collector::{buffer}::{usage} {};",
        dotted("ws"),
        dotted("sp"),
        dotted("ashift"),
        operands.join(", ")
    );
    f.into_row(&format!("tcgen05.mma.{name}"), Kind::Synchronise, ptx)
}
