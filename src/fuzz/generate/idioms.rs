//! Code as front ends write it: variables in allocas, calls of small functions, flags, and loops tested at the top.
//!
//! Each idiom is a template that leaves an `i32` in `%r`. `A` and `B` stand for values that are not poison, `K` for a
//! small number, `OWN` and `TILE` for the thread's slots, and `INPUT` for memory that nothing writes. Local names
//! start with `%_` or `_`, and are made unique.

use super::values::Operand;
use super::{SLOT, Writer};

pub(super) const DEFINITIONS: &str = "\
@limit = internal addrspace(1) global i32 9
@setting = weak addrspace(1) global i32 3
@pairs = internal addrspace(3) global [8 x i32] undef, align 4

define internal i32 @mix(i32 %unused, i32 %x, i32 %y) noinline {
  %r = xor i32 %x, %y
  ret i32 %r
}

define internal i32 @blend(i32 %unused, i32 %x, i32 %y) noinline {
  %r = xor i32 %x, %y
  ret i32 %r
}

define internal i32 @digits(i32 %x, i32 %count) {
  %done = icmp ult i32 %x, 256
  br i1 %done, label %out, label %again
out:
  ret i32 %count
again:
  %rest = lshr i32 %x, 8
  %more = add i32 %count, 1
  %r = call i32 @digits(i32 %rest, i32 %more)
  ret i32 %r
}

declare void @fill(ptr captures(none)) nounwind willreturn nosync memory(argmem: write)

define weak i32 @hook(ptr %slot, i32 %x) {
  ret i32 %x
}

define linkonce_odr i32 @peek(ptr %slot, i32 %x) noinline {
  %unused = load i32, ptr %slot
  ret i32 %x
}

define internal i32 @clamp(i32 %x) {
  %over = icmp ugt i32 %x, 1000
  br i1 %over, label %high, label %low
high:
  ret i32 1000
low:
  ret i32 %x
}

define internal i32 @swap_halves(ptr byval([2 x i16]) align 4 %pair) alwaysinline {
  %high = getelementptr i16, ptr %pair, i64 1
  %a = load i16, ptr %pair
  %b = load i16, ptr %high
  store i16 %a, ptr %high
  store i16 %b, ptr %pair
  %r = load i32, ptr %pair
  ret i32 %r
}
";

/// The lines of an idiom are parted by `;`. Its allocas go to the entry.
const IDIOMS: &[&str] = &[
    "%_v = alloca i32; store i32 A, ptr %_v; %_c = icmp slt i32 A, B; br i1 %_c, label %_set, label %_end; _set:; \
     store i32 B, ptr %_v; br label %_end; _end:; %r = load i32, ptr %_v",
    "%_i = alloca i32; %_s = alloca i32; store i32 0, ptr %_i; store i32 A, ptr %_s; br label %_head; _head:; \
     %_at = load i32, ptr %_i; %_c = icmp slt i32 %_at, K; br i1 %_c, label %_body, label %_end; _body:; \
     %_old = load i32, ptr %_s; %_new = mul i32 %_old, B; store i32 %_new, ptr %_s; %_next = add nsw i32 %_at, 1; \
     store i32 %_next, ptr %_i; br label %_head; _end:; %r = load i32, ptr %_s",
    "%_a = alloca i64, align 8; %_b = alloca i64, align 8; \
     call void @llvm.memcpy.p0.p0.i64(ptr align 8 %_a, ptr align 8 INPUT, i64 8, i1 false); \
     call void @llvm.memcpy.p0.p0.i64(ptr align 8 %_b, ptr align 8 %_a, i64 8, i1 false); \
     %_high = getelementptr i8, ptr %_b, i64 4; %r = load i32, ptr %_high",
    "%_a = alloca i32; call void @llvm.memset.p0.i64(ptr %_a, i8 K, i64 4, i1 false); \
     call void @llvm.memcpy.p0.p0.i64(ptr OWN, ptr %_a, i64 4, i1 false); %r = load i32, ptr %_a",
    "%_a = alloca i32; store i32 A, ptr %_a; %_s = call i32 @swap_halves(ptr byval([2 x i16]) align 4 %_a); \
     %_t = call i32 @clamp(i32 %_s); %r = call i32 @mix(i32 B, i32 %_t, i32 A)",
    "%_l = load i32, ptr addrspace(1) @limit; %_t = load i32, ptr addrspace(4) @table; %_f = fadd float 1.0, K.0; \
     %_n = fptosi float %_f to i32; %_s = add i32 %_l, %_t; %r = add i32 %_s, %_n",
    "%_a = alloca i32; %_b = alloca i32; store i32 A, ptr %_a; store i32 B, ptr %_b; %_c = icmp slt i32 A, B; \
     br i1 %_c, label %_take, label %_keep; _take:; br label %_end; _keep:; br label %_end; _end:; \
     %_p = phi ptr [ %_b, %_take ], [ %_a, %_keep ]; %r = load i32, ptr %_p",
    "%_a = alloca i32; store i32 A, ptr %_a; %_i = and i32 B, 1; %_c = icmp ult i32 %_i, 1; \
     br i1 %_c, label %_read, label %_skip; _read:; %_p = getelementptr i32, ptr %_a, i32 %_i; %_v = load i32, ptr %_p; \
     br label %_end; _skip:; br label %_end; _end:; %r = phi i32 [ %_v, %_read ], [ K, %_skip ]",
    "%_a = alloca [4 x i32]; call void @llvm.memset.p0.i64(ptr %_a, i8 K, i64 16, i1 false); %_low = and i32 A, 1; \
     %_i = xor i32 %_low, 2; %_w = zext i32 %_i to i64; %_p = getelementptr i32, ptr %_a, i64 %_w; \
     %r = load i32, ptr %_p",
    "%_x = sext i32 A to i64; %_odd = or i32 B, 1; %_n = zext i32 %_odd to i64; %_q = udiv i64 %_x, %_n; \
     %_m = urem i64 %_x, %_n; %_both = xor i64 %_q, %_m; %r = trunc i64 %_both to i32",
    "%_c = icmp ult i32 A, K; br i1 %_c, label %_yes, label %_no; _yes:; store i32 B, ptr OWN; br label %_test; _no:; \
     br label %_test; _test:; %_flag = phi i32 [ 1, %_yes ], [ 0, %_no ]; %_twin = phi i32 [ 1, %_yes ], [ 0, %_no ]; \
     switch i32 %_flag, label %_end [ i32 1, label %_again ]; _again:; %_d = icmp ult i32 A, 9; br label %_end; _end:; \
     %_e = phi i1 [ %_d, %_again ], [ false, %_test ]; %r = select i1 %_e, i32 %_twin, i32 B",
    "%_c = icmp sgt i32 A, K; br i1 %_c, label %_second, label %_end; _second:; %_d = icmp sgt i32 A, -1; \
     br i1 %_d, label %_both, label %_end; _both:; %_q = sdiv i32 A, 3; %_e = select i1 %_c, i32 %_q, i32 B; \
     store i32 %_e, ptr OWN; br i1 true, label %_end, label %_never; _never:; br i1 %_d, label %_end, label %_end; \
     _dead:; br label %_end; _end:; %r = load i32, ptr OWN",
    "%_n = and i32 A, 7; br label %_before; _before:; br label %_loop; _loop:; \
     %_i = phi i32 [ 0, %_before ], [ %_next, %_loop ]; %_j = phi i32 [ 0, %_before ], [ %_step, %_loop ]; \
     %_p = getelementptr i32, ptr INPUT, i32 %_i; %_x = load i32, ptr %_p; %_old = load i32, ptr OWN; \
     %_new = add i32 %_old, %_x; store i32 %_new, ptr OWN; %r = mul i32 %_j, B; %_step = add nsw i32 %_j, 1; \
     %_next = add nsw i32 %_i, 1; %_c = icmp slt i32 %_next, %_n; br i1 %_c, label %_loop, label %_end; _end:",
    "%_n = and i32 A, 7; %_q = getelementptr i32, ptr OWN, i32 %_n; \
     br label %_before; _before:; br label %_loop; _loop:; %_i = phi i32 [ 0, %_before ], [ %_next, %_loop ]; \
     %r = load i32, ptr %_q; %_k = add i32 B, K; %_v = add i32 %r, %_k; %_p = getelementptr i32, ptr OWN, i32 %_i; \
     store i32 %_v, ptr %_p; %_next = add nsw i32 %_i, 1; %_c = icmp slt i32 %_next, K; \
     br i1 %_c, label %_loop, label %_end, !llvm.loop !0; _end:",
    "%_n = and i32 A, 7; %_q = getelementptr i32, ptr OWN, i32 %_n; br label %_before; _before:; br label %_loop; _loop:; \
     %_i = phi i32 [ 0, %_before ], [ %_next, %_loop ]; %_p = getelementptr i32, ptr OWN, i32 %_i; %_x = load i32, ptr %_p; \
     %_in = load i32, ptr INPUT; %r = add i32 %_x, %_in; store i32 %r, ptr %_q; %_next = add nsw i32 %_i, 1; \
     %_c = icmp slt i32 %_next, 6; br i1 %_c, label %_loop, label %_end; _end:",
    "%_c = icmp eq i32 A, B; br label %_before; _before:; br i1 %_c, label %_end, label %_loop; _loop:; \
     %_i = phi i32 [ 0, %_before ], [ %_next, %_loop ], [ %_next, %_rest ]; %_next = add nsw i32 %_i, 1; \
     %_d = icmp slt i32 %_next, 2; br i1 %_d, label %_loop, label %_rest; _rest:; %_e = icmp slt i32 %_next, K; \
     br i1 %_e, label %_loop, label %_end; _end:; %r = add i32 A, 1",
    "%_n = and i32 A, 3; %_i = add i32 %_n, K; %_p = getelementptr i32, ptr TILE, i32 %_i; store i32 B, ptr %_p; \
     %_x = add nsw i32 %_n, %_i; %_y = add i32 %_i, %_n; %_z = or i32 %_y, 0; %_l = load i32, ptr %_p; \
     %_w = xor i32 %_x, %_z; %r = add i32 %_w, %_l",
    "%_c = icmp eq i32 A, K; br i1 %_c, label %_then, label %_end; _then:; %_unused = add i32 A, B; br label %_end; _end:; \
     %_three = add i32 1, 2; %r = sub i32 A, %_three",
    "%_half = insertvalue { i32, i32 } undef, i32 A, 0; %_both = insertvalue { i32, i32 } %_half, i32 B, 1; \
     %r = extractvalue { i32, i32 } %_both, 0",
    "%_c = icmp ult i32 A, B; br i1 %_c, label %_next, label %_next; _next:; br label %_loop; _loop:; \
     %_i = phi i32 [ 0, %_next ], [ %_step, %_loop ]; %_step = add i32 %_i, 1; %_d = icmp ult i32 %_step, 1; \
     br i1 %_d, label %_loop, label %_end; _end:; %r = add i32 %_i, A",
    "%_n = and i32 A, 1; br label %_before; _before:; br label %_loop; _loop:; %_i = phi i32 [ 0, %_before ], [ %_next, %_loop ]; \
     %_row = mul nsw i32 %_i, %_n; %_p = getelementptr i32, ptr INPUT, i32 %_row; %r = load i32, ptr %_p; \
     store i32 %r, ptr OWN; %_next = add nsw i32 %_i, 1; %_c = icmp slt i32 %_next, K; br i1 %_c, label %_loop, label %_end; _end:",
    "br label %_before; _before:; br label %_loop; _loop:; %_i = phi i32 [ 0, %_before ], [ %_next, %_loop ]; \
     %_next = add nsw i32 %_i, 1; %_c = icmp slt i32 %_next, K; br i1 %_c, label %_loop, label %_end; _end:; %r = add i32 A, B",
    "%_p = getelementptr i32, ptr INPUT, i64 1; %_a = load i32, ptr INPUT, align 8; %_b = load i32, ptr %_p; \
     %_c = load i32, ptr %_p; %_s = mul i32 %_a, %_b; %r = sub i32 %_s, %_c",
    "%_a = call i32 @mix(i32 K, i32 A, i32 B); %_b = call i32 @blend(i32 K, i32 %_a, i32 K); %r = call i32 @digits(i32 %_b, i32 K)",
    "%_n = and i32 B, 15; %_k = add i32 %_n, 1; store i32 %_k, ptr OWN; %_m = load i32, ptr OWN; \
     %_rest = sub i32 32, %_m; %_h = shl i32 A, %_m; %_l = lshr i32 A, %_rest; %r = or i32 %_h, %_l",
    "%_x = and i32 A, 3; br label %_test; _test:; switch i32 %_x, label %_end [ i32 0, label %_a i32 1, label %_b ]; _a:; br label %_end; \
     _b:; br label %_end; _end:; %r = phi i32 [ B, %_test ], [ K, %_a ], [ 7, %_b ]",
    "%_last = getelementptr i32, ptr INPUT, i64 2; br label %_before; _before:; br label %_loop; _loop:; \
     %_p = phi ptr [ INPUT, %_before ], [ %_next, %_loop ]; %_s = phi i32 [ A, %_before ], [ %r, %_loop ]; %_x = load i32, ptr %_p; \
     %r = add i32 %_s, %_x; %_next = getelementptr i32, ptr %_p, i64 1; %_c = icmp ne ptr %_next, %_last; br i1 %_c, label %_loop, label %_end; _end:",
    // Accesses that the ways of a branch have in common.
    "%_c = icmp ult i32 A, B; br i1 %_c, label %_yes, label %_no; _yes:; %_x = load i32, ptr OWN; %_u = add i32 %_x, K; \
     store i32 %_u, ptr OWN; br label %_end; _no:; %_y = load i32, ptr OWN; %_v = mul i32 %_y, B; store i32 %_v, ptr OWN; \
     br label %_end; _end:; %r = load i32, ptr OWN",
    "store i32 A, ptr OWN; %_c = icmp ult i32 A, B; br i1 %_c, label %_yes, label %_no; _yes:; store i32 B, ptr OWN; \
     %_x = load i32, ptr OWN; br label %_end; _no:; br label %_end; _end:; %r = phi i32 [ %_x, %_yes ], [ K, %_no ]",
    // What the linker may replace.
    "%_a = alloca i32; %_b = and i32 A, 1; %_c = icmp ugt i32 %_b, 1; br i1 %_c, label %_never, label %_end; _never:; \
     call void @fill(ptr %_a); br label %_end; _end:; %r = add i32 A, K",
    "store i32 A, ptr OWN; %_h = call i32 @hook(ptr OWN, i32 B); %_s = load i32, ptr addrspace(1) @setting; \
     %_o = load i32, ptr OWN; %_t = xor i32 %_h, %_s; %_p = call i32 @peek(ptr OWN, i32 %_t); %r = add i32 %_p, %_o",
    // Floats. None is a NaN, whose bits are left open.
    "%_a = sitofp i32 A to float; %_b = uitofp i32 B to float; %_p = fmul float %_a, K.0; %_s = fadd float %_p, %_b; \
     %_n = fneg float %_s; %_z = fadd float %_n, 0.0; %_c = fcmp olt float %_z, %_a; \
     %_f = select i1 %_c, float %_z, float %_p; %r = bitcast float %_f to i32",
    "%_a = sitofp i32 A to double; %_q = fdiv double %_a, K.0; %_t = fptrunc double %_q to float; \
     %_z = fmul float %_t, 0.0; %_m = call float @llvm.fabs.f32(float %_t); %_d = fsub float %_z, %_m; %r = bitcast float %_d to i32",
    // The flags allow other results, but with these operands every way gives the exact one.
    "%_m = and i32 A, 255; %_a = uitofp i32 %_m to float; %_h = fdiv float %_a, 4.0; %_i = fmul contract float %_h, 1.0; \
     %_w = fpext float %_i to double; %_s = fadd double %_w, K.0; %_t = fptrunc double %_s to float; \
     %_u = fadd reassoc nsz float %_t, 1.0; %_v = fadd reassoc nsz float %_u, K.0; %r = bitcast float %_v to i32",
    "%_m = and i32 A, 255; %_a = uitofp i32 %_m to float; %_b = fadd float %_a, K.0; %_k = and i32 B, 6; %_e = shl i32 1, %_k; \
     %_n = uitofp i32 %_e to float; %_x = fdiv arcp float %_a, %_n; %_y = fdiv arcp float %_b, %_n; \
     %_root = call arcp afn contract float @llvm.sqrt.f32(float %_n); %_z = fdiv arcp afn contract float %_y, %_root; \
     %_s = fadd float %_x, %_z; %r = bitcast float %_s to i32",
    // Aggregates and vectors, through memory and with padding.
    "%_v = alloca { i8, i32 }; %_t = trunc i32 A to i8; %_half = insertvalue { i8, i32 } poison, i8 %_t, 0; \
     %_both = insertvalue { i8, i32 } %_half, i32 B, 1; store { i8, i32 } %_both, ptr %_v; %_back = load { i8, i32 }, ptr %_v; \
     %_x = extractvalue { i8, i32 } %_back, 0; %_y = extractvalue { i8, i32 } %_back, 1; %_w = sext i8 %_x to i32; %r = sub i32 %_y, %_w",
    "%_v = alloca i64; %_one = insertelement <2 x i32> undef, i32 A, i32 0; %_two = insertelement <2 x i32> %_one, i32 B, i32 1; \
     %_swapped = shufflevector <2 x i32> %_two, <2 x i32> poison, <2 x i32> <i32 1, i32 0>; store <2 x i32> %_swapped, ptr %_v; \
     %_p = getelementptr i8, ptr %_v, i64 2; %r = load i32, ptr %_p, align 2",
    // Asm, on registers and on memory.
    "%_x = call i32 asm \"sub.u32 $0, $1, $2;\", \"=r,r,r\"(i32 A, i32 B); store i32 K, ptr OWN; \
     call void asm sideeffect \"st.u32 [$0], $1;\", \"l,r,~{memory}\"(ptr OWN, i32 %_x); %r = load i32, ptr OWN",
    // Promises.
    "%_m = and i32 A, 255; store i32 %_m, ptr OWN; %_l = load i32, ptr OWN, !range !2, !noundef !3; \
     %_c = call noundef range(i32 0, 1001) i32 @clamp(i32 noundef %_l); %_i = load i32, ptr INPUT, !invariant.load !3; %r = add i32 %_c, %_i",
];

/// The definitions that take the place of the weak ones, once a kernel is linked.
pub(in crate::fuzz) const LIBRARY: &str = "\
@setting = addrspace(1) global i32 7

define i32 @hook(ptr %slot, i32 %x) {
  %old = load i32, ptr %slot
  store i32 %x, ptr %slot
  ret i32 %old
}
";

/// The nodes that idioms refer to.
pub(super) const METADATA: &str =
    "!0 = distinct !{!0, !1}\n!1 = !{!\"llvm.loop.unroll.count\", i32 2}\n!2 = !{i32 0, i32 256}\n!3 = !{}\n";

impl Writer<'_, '_> {
    pub(super) fn idiom(&mut self) {
        let (template, suffix) = (self.choose.pick(IDIOMS), self.name(""));
        let [a, b] = [(); 2].map(|()| self.variable(32, false).text);
        let count = (1 + self.choose.below(5)).to_string();
        let own = self.slots[0].pointer.clone();
        let tile = format!(
            "getelementptr [{SLOT} x i8], ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %tid"
        );
        let tile = if template.contains("TILE") { self.compute(tile) } else { String::new() };
        let result = self.name("%v");
        let fill = |word: &str| match word {
            "A" => a.clone(),
            "B" => b.clone(),
            "K" => count.clone(),
            "OWN" => own.clone(),
            "TILE" => tile.clone(),
            "INPUT" => "%input".into(),
            "%r" => result.clone(),
            _ if word.starts_with("%_") || word.starts_with('_') => format!("{word}{suffix}"),
            _ => word.into(),
        };
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '%';
        for line in template.split("; ") {
            let pieces = line.split_inclusive(|c| !is_in_word(c)).map(|piece| {
                let word = piece.trim_end_matches(|c| !is_in_word(c));
                fill(word) + &piece[word.len()..]
            });
            let line: String = pieces.collect();
            match line.strip_suffix(':') {
                Some(label) => self.start(label),
                None if line.contains("= alloca") => self.body.insert_str(0, &format!("  {line}\n")),
                None => self.line(line),
            }
        }
        self.values.push(Operand::defined(result, 32));
        self.log_recent();
    }
}
