; run: opt -O0 --emit=ptx
; Several operations here come to the same instruction, and each must be matched with its own uses.
; check: abs.f32
; check: fma.rn.f32
; check: fma.rn.f16x2

declare float @llvm.fabs.f32(float)
declare float @llvm.nvvm.fabs.f32(float)

define void @floats(float %a, float %b, bfloat %h, <2 x half> %v, ptr %p) {
  %x = call float @llvm.fabs.f32(float %a)
  %y = call float @llvm.nvvm.fabs.f32(float %a)
  %m = fmul contract float %a, %b
  %m2 = fmul contract float %b, %a
  %s = fsub contract float %x, %m
  %t = fsub contract float %y, %m2
  %u = fsub contract float %m, %m
  %n = fneg float %b
  %w = fmul contract float %a, %n
  %k = fadd contract float %w, %x
  %hn = fneg bfloat %h
  %hi = bitcast bfloat %h to i16
  %hx = xor i16 %hi, -32768
  %v2 = insertelement <2 x half> %v, half 1.0, i32 0
  %vn = fneg <2 x half> %v2
  %vm = fmul contract <2 x half> %v, %v2
  %vs = fsub contract <2 x half> %vn, %vm
  %hm = fmul contract bfloat %h, %hn
  %hs = fsub contract bfloat %h, %hm
  store volatile float %s, ptr %p
  store volatile float %t, ptr %p
  store volatile float %u, ptr %p
  store volatile float %k, ptr %p
  store volatile bfloat %hs, ptr %p
  store volatile i16 %hx, ptr %p
  store volatile <2 x half> %vs, ptr %p
  ret void
}
