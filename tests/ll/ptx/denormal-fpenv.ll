; run: opt -O3 --emit=ptx
; LLVM 23 spells flushing in this way.
; check: add.rn.ftz.f32
target triple = "nvptx64-nvidia-cuda"
define float @f(float %a, float %b) #0 {
  %n = fadd float %a, %b
  ret float %n
}
attributes #0 = { nounwind denormal_fpenv(float: preservesign) }
