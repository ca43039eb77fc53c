; run: scripted
; Each `fmuladd` is fused or not on its own. The source makes one choice and returns 0; the target makes two.
define i32 @duplicated(float %x, float %y, float %z) {
  %a = call float @llvm.fmuladd.f32(float %x, float %y, float %z)
  %b = bitcast float %a to float ; dropped: %b = call float @llvm.fmuladd.f32(float %x, float %y, float %z)
  %a.bits = bitcast float %a to i32
  %b.bits = bitcast float %b to i32
  %zero = sub i32 %a.bits, %b.bits
  ret i32 %zero
}
