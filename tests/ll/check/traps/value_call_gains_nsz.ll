; run: check
; verdict: refuted | unknown | bounded
; `nsz` and `afn` leave the result of any call open.
declare float @f(float) memory(none) willreturn nounwind

define float @src(float %x) {
  %y = call float @f(float %x)
  ret float %y
}

define float @tgt(float %x) {
  %y = call nsz afn float @f(float %x)
  ret float %y
}
