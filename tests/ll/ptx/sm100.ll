; run: opt -O3 --emit=ptx --arch=sm_100a
; Blackwell is a target.
; check: .version 8.6
; check: .target sm_100a
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
define ptx_kernel void @k() {
  ret void
}
