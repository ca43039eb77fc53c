; expect: proved
; Against a constant that is neither zero nor NaN, maximum is a select that keeps a NaN
target triple = "nvptx64-nvidia-cuda"

define double @src(double %x) {
  %r = call double @llvm.maximum.f64(double %x, double 2.0)
  ret double %r
}
define double @tgt(double %x) {
  %c = fcmp ugt double %x, 2.0
  %r = select i1 %c, double %x, double 2.0
  ret double %r
}
