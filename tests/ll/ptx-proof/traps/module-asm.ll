; run: against-ptx
; module asm defines magic = 1; the PTX has magic = 2.
; check: the PTX does not have the `module asm`
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
module asm ".visible .global .align 4 .u32 magic = 1;"
define ptx_kernel void @k() {
 ret void
}
