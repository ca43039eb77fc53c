//! Branches, loops and calls.

use crate::integers;
use crate::program::{Program, compute};
use crate::types::Type;

/// `depth` is how many more levels may nest.
pub fn step(p: &mut Program, depth: u32) {
    let ty = p.integer_type();
    match p.rng.u8(..10) {
        0 if depth > 0 => {
            let (condition, arms) = (p.input(Type::int(1)), [p.name(), p.name()]);
            p.line(format!("br i1 {condition}, label %{}, label %{}", arms[0], arms[1]));
            join(p, &arms, depth);
        }
        1 if depth > 0 => {
            let (selector, [other, first, second]) = (p.index(5), [p.name(), p.name(), p.name()]);
            let cases = format!("i32 0, label %{first} i32 2, label %{second} i32 3, label %{first}");
            p.line(format!("switch i32 {selector}, label %{other} [{cases}]"));
            join(p, &[other, first, second], depth);
        }
        2 if depth > 0 => repeat(p, ty, depth),
        3 => recursion(p, ty),
        _ => integers::step(p, ty),
    }
}

/// Fills the blocks `arms`, and merges a value from each.
fn join(p: &mut Program, arms: &[String], depth: u32) {
    let (ty, end, dominating) = (p.scalar_type(), p.name(), p.available.len());
    let mut incoming = Vec::new();
    for arm in arms {
        p.start_block(arm);
        step(p, depth - 1);
        incoming.push(format!("[{}, %{}]", p.operand(ty), p.block));
        p.line(format!("br label %{end}"));
        p.available.truncate(dominating);
    }
    p.start_block(&end);
    p.test(ty, format!("phi {ty} {}", incoming.join(", ")));
}

/// A loop in which one phi feeds another, so that they must change at once.
fn repeat(p: &mut Program, ty: Type, depth: u32) {
    let (last, a, b, before) = (p.index(5), p.operand(ty), p.operand(ty), p.block.clone());
    let [header, latch, exit, next_count, sum] = [(); 5].map(|()| p.name());
    p.line(format!("br label %{header}"));
    p.start_block(&header);
    let count = compute!(p, "phi i32 [0, %{before}], [%{next_count}, %{latch}]");
    let newer = compute!(p, "phi {ty} [{a}, %{before}], [%{sum}, %{latch}]");
    let older = compute!(p, "phi {ty} [{b}, %{before}], [{newer}, %{latch}]");
    p.available.push((ty, older.clone()));
    step(p, depth - 1);
    p.line(format!("br label %{latch}"));
    p.start_block(&latch);
    p.line(format!("%{sum} = add {ty} {newer}, {older}"));
    p.line(format!("%{next_count} = add nuw i32 {count}, 1"));
    let again = compute!(p, "icmp ult i32 {count}, {last}");
    p.line(format!("br i1 {again}, label %{header}, label %{exit}"));
    p.start_block(&exit);
    p.observe(ty, newer, "a loop's phi");
    p.observe(ty, older, "a loop's phi");
}

/// A function that calls itself through a pointer, keeps a value on its stack, and returns a pair.
fn recursion(p: &mut Program, ty: Type) {
    let (name, op, pair) = (p.name(), p.pick(&["add", "mul", "xor"]), format!("{{ {ty}, i32 }}"));
    p.globals += &format!(
        "define internal {pair} @{name}(ptr %self, {ty} %x, i32 %depth) {{
  %slot = alloca {ty}
  store {ty} %x, ptr %slot
  %done = icmp eq i32 %depth, 0
  br i1 %done, label %base, label %deeper
base:
  ret {pair} {{ {ty} 1, i32 7 }}
deeper:
  %less = sub i32 %depth, 1
  %next = add {ty} %x, 1
  %inner = call {pair} %self(ptr %self, {ty} %next, i32 %less)
  %so.far = extractvalue {pair} %inner, 0
  %kept = load {ty}, ptr %slot
  %result = {op} {ty} %so.far, %kept
  %both = insertvalue {pair} %inner, {ty} %result, 0
  ret {pair} %both
}}
"
    );
    let (x, depth) = (p.operand(ty), p.index(4));
    let both = compute!(p, "call {pair} @{name}(ptr @{name}, {ty} {x}, i32 {depth})");
    p.test(ty, format!("extractvalue {pair} {both}, 0"));
    p.test(Type::int(32), format!("extractvalue {pair} {both}, 1"));
}
