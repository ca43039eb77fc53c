; run: scripted
; Breaking `nofpclass` gives poison, not undefined behaviour. For a NaN the source returns a NaN, and the target poison.
define float @reused(float %x) {
  %number = call nofpclass(nan) float @llvm.fabs.f32(float %x)
  %any = call float @llvm.fabs.f32(float %x) ; refuted: use %number
  ret float %any
}

define float @on_the_argument(float %x) {
  %number = call float @llvm.fabs.f32(float nofpclass(nan) %x)
  %any = call float @llvm.fabs.f32(float %x) ; dropped: use %number
  ret float %any
}
