; run: opt --passes= --emit=ptx
; Older IR keeps a `half` in an `i16`. A `double` becomes one in a single rounding.
; check: cvt.f32.f16
; check: cvt.f64.f32
; check: cvt.rn.f16.f64
define i16 @f(i16 %bits) {
  %single = call float @llvm.convert.from.fp16.f32(i16 %bits)
  %double = fpext float %single to double
  %half = call i16 @llvm.convert.to.fp16.f64(double %double)
  ret i16 %half
}
