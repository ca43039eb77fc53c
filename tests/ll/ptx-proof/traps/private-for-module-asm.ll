; run: against-ptx
; The asm reads the variable.
; check: another initializer
target triple = "nvptx64-nvidia-cuda"
module asm ".visible .entry k2(.param .u64 o){.reg .b32 x; .reg .b64 p; ld.param.u64 p,[o]; ld.global.u32 x,[a]; st.u32 [p],x; ret;}"
@a=private global i32 1
@llvm.used=appending global [1 x ptr] [ptr @a],section "llvm.metadata"
define ptx_kernel void @k(){
ret void
}
