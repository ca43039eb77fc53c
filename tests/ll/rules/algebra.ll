; The table of float algebra, and near misses of its rows.

declare float @llvm.sqrt.f32(float)
declare float @llvm.nvvm.rsqrt.approx.f(float)

; case: half is proved by replace: %r becomes %n
define float @half(float %x, float %y) {
  %r = fdiv float %x, 2.0
  ret float %r
}
define float @half.tgt(float %x, float %y) {
  %n = fmul float %x, 0.5
  ret float %n
}

; case: fifth is unproved by replace: %r becomes %n
define float @fifth(float %x, float %y) {
  %r = fdiv float %x, 5.0
  ret float %r
}
define float @fifth.tgt(float %x, float %y) {
  %n = fmul float %x, 0x3FC99999A0000000
  ret float %n
}

; case: loose_fifth is proved by replace: %r becomes %n
define float @loose_fifth(float %x, float %y) {
  %r = fdiv arcp float %x, 5.0
  ret float %r
}
define float @loose_fifth.tgt(float %x, float %y) {
  %n = fmul float %x, 0x3FC99999A0000000
  ret float %n
}

; case: denormal_factor is unproved by replace: %r becomes %n
; The factor would be flushed.
define float @denormal_factor(float %x, float %y) "denormal-fp-math-f32"="preserve-sign" {
  %r = fdiv float %x, 0x47E0000000000000
  ret float %r
}
define float @denormal_factor.tgt(float %x, float %y) "denormal-fp-math-f32"="preserve-sign" {
  %n = fmul float %x, 0x3800000000000000
  ret float %n
}

; case: gained_flag is unproved by replace: %r becomes %n
define float @gained_flag(float %x, float %y) {
  %r = fdiv float %x, 2.0
  ret float %r
}
define float @gained_flag.tgt(float %x, float %y) {
  %n = fmul contract float %x, 0.5
  ret float %n
}

; case: shared is proved by replace: %r becomes %n
define float @shared(float %x, float %y) {
  %r = fdiv arcp float %x, %y
  ret float %r
}
define float @shared.tgt(float %x, float %y) {
  %i = fdiv arcp float 1.0, %y
  %n = fmul arcp float %x, %i
  ret float %n
}

; case: new_infinity is unproved by replace: %r becomes %n
; The reciprocal may be infinite where the quotient is not.
define float @new_infinity(float %x, float %y) {
  %r = fdiv arcp ninf float %x, %y
  ret float %r
}
define float @new_infinity.tgt(float %x, float %y) {
  %i = fdiv ninf float 1.0, %y
  %n = fmul float %x, %i
  ret float %n
}

; case: narrow is proved by replace: %r becomes %n
define float @narrow(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %s = fsub double %a, %b
  %r = fptrunc double %s to float
  ret float %r
}
define float @narrow.tgt(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %s = fsub double %a, %b
  %n = fsub float %x, %y
  ret float %n
}

; case: narrow_swapped is unproved by replace: %r becomes %n
define float @narrow_swapped(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %s = fsub double %a, %b
  %r = fptrunc double %s to float
  ret float %r
}
define float @narrow_swapped.tgt(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %s = fsub double %a, %b
  %n = fsub float %y, %x
  ret float %n
}

; case: inexact_constant is unproved by replace: %r becomes %n
define float @inexact_constant(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %s = fmul double %a, 0.1
  %r = fptrunc double %s to float
  ret float %r
}
define float @inexact_constant.tgt(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %s = fmul double %a, 0.1
  %n = fmul float %x, 0x3FB99999A0000000
  ret float %n
}

; case: plus_zero is unproved by replace: %r becomes %x
; The sum of the two zeros is positive.
define float @plus_zero(float %x, float %y) {
  %r = fadd contract float %x, 0.0
  ret float %r
}
define float @plus_zero.tgt(float %x, float %y) {
  ret float %x
}

; case: plus_either_zero is proved by replace: %r becomes %x
define float @plus_either_zero(float %x, float %y) {
  %r = fadd nsz contract float %x, 0.0
  ret float %r
}
define float @plus_either_zero.tgt(float %x, float %y) {
  ret float %x
}

; case: flushing_product is unproved by replace: %r becomes %x
define float @flushing_product(float %x, float %y) "denormal-fp-math-f32"="preserve-sign" {
  %r = fmul fast float %x, 1.0
  ret float %r
}
define float @flushing_product.tgt(float %x, float %y) "denormal-fp-math-f32"="preserve-sign" {
  ret float %x
}

; case: strict_inner is unproved by replace: %r becomes %n
define float @strict_inner(float %x, float %y) {
  %a = fadd float %x, 1.0
  %r = fadd fast float %a, 2.0
  ret float %r
}
define float @strict_inner.tgt(float %x, float %y) {
  %a = fadd float %x, 1.0
  %n = fadd float %x, 3.0
  ret float %n
}

; case: root is proved by replace: %r becomes %n
define float @root(float %x, float %y) {
  %s = call fast float @llvm.sqrt.f32(float %y)
  %r = fdiv fast float %x, %s
  ret float %r
}
define float @root.tgt(float %x, float %y) {
  %s = call fast float @llvm.sqrt.f32(float %y)
  %i = call float @llvm.nvvm.rsqrt.approx.f(float %y)
  %n = fmul float %x, %i
  ret float %n
}

; case: exact_root is unproved by replace: %r becomes %n
define float @exact_root(float %x, float %y) {
  %s = call fast float @llvm.sqrt.f32(float %y)
  %r = fdiv arcp float %x, %s
  ret float %r
}
define float @exact_root.tgt(float %x, float %y) {
  %s = call fast float @llvm.sqrt.f32(float %y)
  %i = call float @llvm.nvvm.rsqrt.approx.f(float %y)
  %n = fmul float %x, %i
  ret float %n
}

; case: commuted is proved by replace: %r becomes %a
define float @commuted(float %x, float %y) {
  %a = fmul float %x, %y
  %r = fmul float %y, %x
  ret float %r
}
define float @commuted.tgt(float %x, float %y) {
  %a = fmul float %x, %y
  ret float %a
}

; case: commuted_difference is unproved by replace: %r becomes %a
define float @commuted_difference(float %x, float %y) {
  %a = fsub float %x, %y
  %r = fsub float %y, %x
  ret float %r
}
define float @commuted_difference.tgt(float %x, float %y) {
  %a = fsub float %x, %y
  ret float %a
}

; case: strict_root is unproved by replace: %r becomes %n
define float @strict_root(float %x, float %y) {
  %s = call float @llvm.sqrt.f32(float %y)
  %r = fdiv fast float %x, %s
  ret float %r
}
define float @strict_root.tgt(float %x, float %y) {
  %s = call float @llvm.sqrt.f32(float %y)
  %i = call float @llvm.nvvm.rsqrt.approx.f(float %y)
  %n = fmul float %x, %i
  ret float %n
}

; case: rounding_between is unproved by replace: %r becomes %x
; It keeps a product from being fused with a sum.
define float @rounding_between(float %x, float %y) {
  %r = fmul float %x, 1.0
  ret float %r
}
define float @rounding_between.tgt(float %x, float %y) {
  ret float %x
}

; case: fusing_extension is unproved by replace: %r becomes %n
define float @fusing_extension(float %x, float %y) {
  %a = fpext float %x to double
  %s = fadd contract double %a, 1.0
  %r = fptrunc contract double %s to float
  ret float %r
}
define float @fusing_extension.tgt(float %x, float %y) {
  %a = fpext float %x to double
  %s = fadd contract double %a, 1.0
  %n = fadd contract float %x, 1.0
  ret float %n
}

; case: flushed_constant is unproved by replace: %r becomes %n
define float @flushed_constant(float %x, float %y) "denormal-fp-math-f32"="preserve-sign" {
  %a = fmul fast float %x, 0x37D0000000000000
  %r = fmul fast float %a, 0x4630000000000000
  ret float %r
}
define float @flushed_constant.tgt(float %x, float %y) "denormal-fp-math-f32"="preserve-sign" {
  %a = fmul fast float %x, 0x37D0000000000000
  %n = fmul float %x, 0x3E10000000000000
  ret float %n
}

; case: open_inner is unproved by replace: %d becomes %e; %t becomes %n
; The two stores have one sign.
define void @open_inner(float %x, ptr %p, ptr %q) {
  %e = fpext float %x to double
  %d = fadd nsz contract double %e, 0.0
  %t = fptrunc double %d to float
  store double %d, ptr %p ; as wide
  store float %t, ptr %q ; as narrow
  ret void
}
define void @open_inner.tgt(float %x, ptr %p, ptr %q) {
  %e = fpext float %x to double
  %n = fadd float %x, 0.0
  store double %e, ptr %p ; as wide
  store float %n, ptr %q ; as narrow
  ret void
}

; case: nan_twin is unproved by replace: %x becomes %x2; %x2 stands for %o
define i32 @nan_twin(i32 %i) {
  %x = bitcast i32 %i to float
  %o = fmul contract float %x, 1.0
  %b = bitcast float %o to i32
  %d = xor i32 %b, %b
  ret i32 %d
}
define i32 @nan_twin.tgt(i32 %i) {
  %x2 = bitcast i32 %i to float
  %o = fmul contract float %x2, 1.0
  %b = bitcast float %o to i32
  %b2 = bitcast float %x2 to i32
  %d = xor i32 %b, %b2
  ret i32 %d
}

; case: row_and_twin is unproved by replace: %q becomes %m; %d stands for %q
; With a NaN for %x the source stores one NaN twice, and the target may store two.
define void @row_and_twin(double %x, ptr %p, ptr %r) {
  %q = fdiv double %x, 2.0
  store double %q, ptr %p ; as first
  store double %q, ptr %r ; as second
  ret void
}
define void @row_and_twin.tgt(double %x, ptr %p, ptr %r) {
  %m = fmul double %x, 0.5
  %d = fdiv double %x, 2.0
  store double %m, ptr %p ; as first
  store double %d, ptr %r ; as second
  ret void
}
