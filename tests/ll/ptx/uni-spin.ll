; run: opt -O3 --emit=ptx --arch=sm_90a
; Triton waits on an mbarrier like this.
; check: bra.uni again;
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
define ptx_kernel void @k(i32 %barrier, i32 %phase) {
  call void asm sideeffect "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [$0], $1; @!done bra.uni again; }", "r,r"(i32 %barrier, i32 %phase)
  ret void
}
