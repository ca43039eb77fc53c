; run: against-ptx
; The host reads t (an inline or template __device__ variable) as 1 in the IR and 2 in the PTX.
; check: @t has another initializer
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
@t = linkonce_odr addrspace(1) externally_initialized global i32 1, align 4
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @t to ptr)], section "llvm.metadata"
define ptx_kernel void @k() {
 ret void
}
