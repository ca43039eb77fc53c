; run: check
; verdict: refuted | unknown | bounded
; `nnan` makes a NaN result poison on any call, and not only on an intrinsic.
declare float @f(float) memory(none) willreturn nounwind

define float @src(float %x) {
  %y = call float @f(float %x)
  ret float %y
}

define float @tgt(float %x) {
  %y = call nnan float @f(float %x)
  ret float %y
}
