//! A `memmove` that is too long to load whole before it is stored.

use super::{Site, resize};

/// The most accesses, and the most bytes however they are aligned, that a back end writes out.
const MAX_PIECES: u64 = 32;
const MAX_BYTES: u64 = 128;

pub(super) fn routine(site: &Site) -> Option<String> {
    site.intrinsic().filter(|&name| name == "memmove")?;
    let step = site.align(0).min(site.align(1)).min(16);
    if site.constant(2).is_some_and(|size| size <= MAX_BYTES || size / step <= MAX_PIECES) {
        return None;
    }
    let (to, from, width) =
        (site.operand_type(0)?, site.operand_type(1)?, site.operand_type(2)?.int_width()?);
    let volatile = if site.constant(3)? == 0 { "" } else { "volatile" };
    let generic = |name, ty: &veriptx_ir::Type| {
        format!(
            "%{name}.generic = {} {ty} %{name} to ptr",
            if *ty == veriptx_ir::Type::PTR { "bitcast" } else { "addrspacecast" }
        )
    };
    // The loop `name` moves the bytes between two offsets, `step` at a time, and goes on to `next`.
    let range = |name: &str, [start, end]: [&str; 2], step: i64, next: &str| {
        let (size, offset) = (step.abs(), if step < 0 { "next" } else { "at" });
        let ty = if size > 4 { format!("<{} x i32>", size / 4) } else { format!("i{}", 8 * size) };
        format!(
            "{name}:
             %{name}.is_empty = icmp eq i64 {start}, {end}
             br i1 %{name}.is_empty, label %{next}, label %{name}.loop
             {name}.loop:
             %{name}.at = phi i64 [ {start}, %{name} ], [ %{name}.next, %{name}.loop ]
             %{name}.next = add i64 %{name}.at, {step}
             %{name}.from = getelementptr i8, {from} %b, i64 %{name}.{offset}
             %{name}.to = getelementptr i8, {to} %a, i64 %{name}.{offset}
             %{name}.piece = load {volatile} {ty}, {from} %{name}.from, align {size}
             store {volatile} {ty} %{name}.piece, {to} %{name}.to, align {size}
             %{name}.has_more = icmp ne i64 %{name}.next, {end}
             br i1 %{name}.has_more, label %{name}.loop, label %{next}\n"
        )
    };
    let step = step as i64;
    let loops = match step {
        1 => vec![range("up", ["0", "%size"], 1, "done"), range("down", ["%size", "0"], -1, "done")],
        _ => vec![
            range("up", ["0", "%whole"], step, "up.tail"),
            range("up.tail", ["%whole", "%size"], 1, "done"),
            range("down", ["%size", "%whole"], -1, "down.body"),
            range("down.body", ["%whole", "0"], -step, "done"),
        ],
    };
    // With nothing to move, the pointers may be poison.
    Some(format!(
        "{}
         %whole = and i64 %size, {}
         {}
         {}
         %order = icmp ule ptr %a.generic, %b.generic
         %is_below = freeze i1 %order
         br i1 %is_below, label %up, label %down
         {}done:
         ret void",
        resize("size", "zext", "%c", width, 64),
        -step,
        generic('a', to),
        generic('b', from),
        loops.concat()
    ))
}
