; run: opt --passes= --emit=ptx --arch=sm_75
; Only `float` is flushed, so a `bfloat` that is computed as one keeps its denormals.
; check: ex2.approx.f32

target triple = "nvptx64-nvidia-cuda"

define bfloat @f(bfloat %x) "denormal-fp-math-f32"="preserve-sign" {
  %r = call bfloat @llvm.exp2.bf16(bfloat %x)
  ret bfloat %r
}
