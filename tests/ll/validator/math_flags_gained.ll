; run: scripted
; No instruction may gain a flag that makes poison, or that leaves its result open.

define void @flags(ptr %p, i1 %c, float %x, float %y, i32 %n) {
  %a = select i1 %c, float %x, float %y ; dropped: %a = select nnan i1 %c, float %x, float %y
  %b = select i1 %c, float %y, float %x ; dropped: %b = select nsz i1 %c, float %y, float %x
  %d = call float @llvm.sin.f32(float %x) ; dropped: %d = call nnan float @llvm.sin.f32(float %x)
  %e = call float @llvm.sin.f32(float %y) ; dropped: %e = call afn float @llvm.sin.f32(float %y)
  %f = uitofp i32 %n to float ; dropped: %f = uitofp nneg i32 %n to float
  %g = select nnan nsz i1 %c, float %x, float 1.0 ; proved: unflag
  store volatile float %a, ptr %p
  store volatile float %b, ptr %p
  store volatile float %d, ptr %p
  store volatile float %e, ptr %p
  store volatile float %f, ptr %p
  store volatile float %g, ptr %p
  ret void
}

define float @strict(float %x) strictfp {
  %same = fmul float %x, 1.0 ; dropped: use %x
  ret float %same
}

define float @not_strict(float %x) nounwind "target-cpu"="sm_80" {
  %same = fmul float %x, 1.0 ; proved: use %x
  ret float %same
}
