//! `cp.async.bulk.tensor`: the copies that a tensor map describes.

use super::{Fields, alternatives};
use crate::intrinsics::{Intrinsic, Kind};

/// What is done, the mode, and the number of dimensions.
const NAMES: &[&str] = &[
    "{g2s|g2s.cta|prefetch}.{tile}.{1|2|3|4|5}d",
    "{g2s|g2s.cta|prefetch}.{im2col|im2col.w=im2col::w|im2col.w.128=im2col::w::128}.{3|4|5}d",
    "{g2s|g2s.cta|prefetch}.{tile.gather4=tile::gather4}.{2}d",
    "{s2g|reduce.add|reduce.min|reduce.max|reduce.inc|reduce.dec|reduce.and|reduce.or|reduce.xor}.{tile}.{1|2|3|4|5}d",
    "{s2g|reduce.add|reduce.min|reduce.max|reduce.inc|reduce.dec|reduce.and|reduce.or|reduce.xor}.{im2col=im2col_no_offs}.{3|4|5}d",
    "{s2g}.{tile.scatter4=tile::scatter4}.{2}d",
];

pub(super) fn add(rows: &mut Vec<Intrinsic>) {
    for (name, chosen) in NAMES.iter().flat_map(|it| alternatives(it)) {
        let (verb, mode, rank) = (chosen[0], chosen[1], chosen[2].parse().unwrap_or(0));
        let (mut fields, to_cluster) = (Fields::new(), verb == "g2s");
        let mut pointer = |is_there: bool, ty| if is_there { fields.next(ty) } else { String::new() };
        let shared = pointer(verb != "prefetch", if to_cluster { "ptr" } else { "p3" });
        let barrier = pointer(verb.starts_with("g2s"), "p3");
        // Four rows share a column.
        let tensor = format!(
            "[{}, {}]",
            fields.next("p0"),
            fields.several(if mode.ends_with('4') { 5 } else { rank }, "i32")
        );
        let offsets = match mode {
            "im2col" => format!(", {}", fields.several(rank - 2, "i16")),
            "im2col::w" | "im2col::w::128" => format!(", {}", fields.several(2, "i16")),
            _ => String::new(),
        };
        // Each optional operand is there if a flag says so, and the flags follow them all.
        let mut optional = Vec::from_iter(to_cluster.then(|| (".multicast::cluster", fields.next("i16"))));
        optional.push((".L2::cache_hint", fields.next("i64")));
        let (mut modifiers, mut operands) = (String::new(), offsets);
        for (modifier, operand) in optional {
            let choice = fields.choice("i1", &format!("|{modifier}"));
            operands += &choice.replace(modifier, &format!(", {operand}"));
            modifiers += &choice;
        }
        if to_cluster {
            modifiers += &fields.choice("i32", "|.cta_group::1|.cta_group::2");
        }
        let ptx = match verb.split_once('.').unwrap_or((verb, "")) {
            ("g2s", _) => format!(
                "cp.async.bulk.tensor.{rank}d.shared::{}.global.{mode}.mbarrier::complete_tx::bytes{modifiers} \
                 [{shared}], {tensor}, [{barrier}]{operands};",
                if to_cluster { "cluster" } else { "cta" }
            ),
            ("prefetch", _) => format!(
                "cp.async.bulk.prefetch.tensor.{rank}d.L2.global.{mode}{modifiers} {tensor}{operands};"
            ),
            ("reduce", op) => format!(
                "cp.reduce.async.bulk.tensor.{rank}d.global.shared::cta.{op}.{mode}.bulk_group{modifiers} \
                 {tensor}, [{shared}]{operands};"
            ),
            _ => format!(
                "cp.async.bulk.tensor.{rank}d.global.shared::cta.{mode}.bulk_group{modifiers} {tensor}, [{shared}]{operands};"
            ),
        };
        rows.push(fields.into_row(&format!("cp.async.bulk.tensor.{name}"), Kind::Synchronise, ptx));
    }
}
