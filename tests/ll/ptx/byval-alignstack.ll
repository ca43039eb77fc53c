; run: opt -O3 --emit=ptx
; llc gives the parameter .align 4, and the square root .ftz.
; check: .param .align 4 .b8 f_param_0[4]
; check: sqrt.rn.ftz.f32
target triple = "nvptx64-nvidia-cuda"
define void @f(ptr byval({i32}) align 4 alignstack(16) %a) { ret void }
define float @s(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = call float @llvm.nvvm.sqrt.f(float %x)
  ret float %r
}
