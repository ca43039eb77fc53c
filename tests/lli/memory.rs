//! Accesses to three arenas, in local, shared and global memory. Every byte of them is always defined.

use crate::program::{Program, compute};
use crate::types::{DOUBLE, SINGLE, Type};

const ARENA_BYTES: u32 = 64;
const ARENAS: [&str; 3] = ["%local", "%shared", "%global"];
const INTEGER_ATOMICS: [&str; 15] = [
    "xchg",
    "add",
    "sub",
    "and",
    "nand",
    "or",
    "xor",
    "max",
    "min",
    "umax",
    "umin",
    "uinc_wrap",
    "udec_wrap",
    "usub_cond",
    "usub_sat",
];

pub fn step(p: &mut Program) {
    if p.prologue.is_empty() {
        make_arenas(p);
    }
    match p.rng.u8(..10) {
        0..=2 => {
            let ty = stored_type(p);
            let (value, (address, align)) = (p.operand(ty), place(p, ty.bits() / 8));
            p.line(format!("store {ty} {value}, ptr {address}, align {align}"));
        }
        3..=5 => {
            let ty = stored_type(p);
            let (address, align) = place(p, ty.bits() / 8);
            p.test(ty, format!("load {ty}, ptr {address}, align {align}"));
        }
        6 => bulk(p),
        7 => aggregate(p),
        _ => atomic(p),
    }
}

fn make_arenas(p: &mut Program) {
    let contents: Vec<_> = (0..ARENA_BYTES).map(|_| format!("i8 {}", p.rng.i8(..))).collect();
    let array = format!("[{ARENA_BYTES} x i8]");
    p.globals += &format!("@shared = internal addrspace(3) global {array} undef, align 16\n");
    p.globals +=
        &format!("@global = internal addrspace(1) global {array} [{}], align 16\n", contents.join(", "));
    p.prologue += &format!(
        "  %local = alloca {array}, align 16
  %shared = addrspacecast ptr addrspace(3) @shared to ptr
  %global = addrspacecast ptr addrspace(1) @global to ptr
  call void @llvm.memcpy(ptr %local, ptr %global, i32 {ARENA_BYTES}, i1 false)
  call void @llvm.memcpy(ptr %shared, ptr %global, i32 {ARENA_BYTES}, i1 false)
"
    );
}

/// A type whose every lane is whole bytes, so that it has no padding.
fn stored_type(p: &mut Program) -> Type {
    let scalar = p.scalar_type();
    let scalar = Type { width: scalar.width.next_multiple_of(8), ..scalar };
    if scalar.width <= 64 && p.rng.bool() { scalar.vector(p.rng.u32(2..=4)) } else { scalar }
}

/// Room for `len` bytes, at an offset that is often known only at run time.
fn aligned_place(p: &mut Program, arena: &str, len: u32, align: u32) -> String {
    let choices = (ARENA_BYTES - len) / align + 1;
    let index = if p.rng.bool() { p.index(choices) } else { p.rng.u32(..choices).to_string() };
    compute!(p, "getelementptr inbounds [{align} x i8], ptr {arena}, i32 {index}")
}

/// An address, and its alignment. Sometimes even the arena is chosen at run time.
fn place(p: &mut Program, len: u32) -> (String, u32) {
    let (mut arena, align) = (p.pick(&ARENAS).to_owned(), p.pick(&[1, 2, 4, 8, 16]));
    if p.rng.u8(..4) == 0 {
        let (condition, other) = (p.input(Type::int(1)), p.pick(&ARENAS));
        arena = compute!(p, "select i1 {condition}, ptr {arena}, ptr {other}");
    }
    (aligned_place(p, &arena, len, align), align)
}

fn bulk(p: &mut Program) {
    let most = p.rng.u32(..48);
    let len = if p.rng.bool() { p.index(most + 1) } else { most.to_string() };
    let (name, first) = (p.pick(&["memset", "memcpy", "memmove"]), p.rng.usize(..3));
    let to = aligned_place(p, ARENAS[first], most, 1);
    let source = match name {
        "memset" => format!("i8 {}", p.operand(Type::int(8))),
        "memcpy" => format!("ptr align 4 {}", aligned_place(p, ARENAS[(first + 1) % 3], most, 4)),
        _ => format!("ptr {}", aligned_place(p, ARENAS[first], most, 1)),
    };
    p.line(format!("call void @llvm.{name}(ptr {to}, {source}, i32 {len}, i1 false)"));
}

/// Stores a struct whole, and reads it back whole and by fields. Where its padding lies is the target's choice.
fn aggregate(p: &mut Program) {
    let [a, b, c] = [(); 3].map(|()| stored_type(p));
    let (open, close) = p.pick(&[("{", "}"), ("<{", "}>")]);
    let ty = format!("{open} {a}, [2 x {{ {b}, {c} }}] {close}");
    let slot = format!("%{}", p.name());
    p.prologue += &format!("  {slot} = alloca {ty}\n");
    let mut value = "zeroinitializer".to_owned();
    for (field, path) in [(a, "0"), (b, "1, 1, 0"), (c, "1, 0, 1"), (c, "1, 1, 1")] {
        value = compute!(p, "insertvalue {ty} {value}, {field} {}, {path}", p.operand(field));
    }
    p.line(format!("store {ty} {value}, ptr {slot}"));
    let index = p.index(2);
    let field = compute!(p, "getelementptr inbounds {ty}, ptr {slot}, i32 0, i32 1, i32 {index}, i32 1");
    p.test(c, format!("load {c}, ptr {field}, align 1"));
    let whole = compute!(p, "load {ty}, ptr {slot}");
    p.test(a, format!("extractvalue {ty} {whole}, 0"));
    p.test(b, format!("extractvalue {ty} {whole}, 1, 1, 0"));
}

fn atomic(p: &mut Program) {
    // lli's loops for atomics on 16-bit floats do not always end.
    let ty = if p.rng.u8(..4) == 0 { p.pick(&[SINGLE, DOUBLE]) } else { Type::int(p.pick(&[8, 16, 32, 64])) };
    // A GPU flushes the subnormals of a sum of floats in global memory.
    let arena = p.pick(&ARENAS[..if ty == SINGLE { 2 } else { 3 }]);
    let (len, ordering) = (ty.width / 8, p.pick(&["monotonic", "acq_rel", "seq_cst"]));
    let (address, value) = (aligned_place(p, arena, len, len), p.operand(ty));
    if ty.float.is_some() {
        let op = p.pick(&["fadd", "fsub", "fmaximum", "fminimum"]);
        p.test(ty, format!("atomicrmw {op} ptr {address}, {ty} {value} {ordering}"));
    } else if p.rng.u8(..4) == 0 {
        let expected = if p.rng.bool() { compute!(p, "load {ty}, ptr {address}") } else { p.operand(ty) };
        let both = compute!(p, "cmpxchg ptr {address}, {ty} {expected}, {ty} {value} {ordering} monotonic");
        p.test(ty, format!("extractvalue {{ {ty}, i1 }} {both}, 0"));
        p.test(Type::int(1), format!("extractvalue {{ {ty}, i1 }} {both}, 1"));
    } else {
        let op = p.pick(&INTEGER_ATOMICS);
        p.test(ty, format!("atomicrmw {op} ptr {address}, {ty} {value} {ordering}"));
    }
    p.test(ty, format!("load atomic {ty}, ptr {address} acquire, align {len}"));
    // This leaves no NaN of the target's choosing in the arena.
    p.line(format!("store atomic {ty} {value}, ptr {address} release, align {len}"));
}
