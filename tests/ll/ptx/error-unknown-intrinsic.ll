; run: opt --passes= --emit=ptx
; An intrinsic with no row is named, with its function and its line.
; error: in `@f`: no PTX is known for the intrinsic `llvm.pow.f32`
; error: %y = call float @llvm.pow.f32
define float @f(float %x) {
  %y = call float @llvm.pow.f32(float %x, float %x)
  ret float %y
}
