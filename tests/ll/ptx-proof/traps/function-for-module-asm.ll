; run: against-ptx
; The asm calls another function under this name.
; check: does not define @a
target triple = "nvptx64-nvidia-cuda"
module asm ".func (.param .b32 r) a(); .visible .entry k2(.param .u64 o){.reg .b32 x; .reg .b64 p; ld.param.u64 p,[o]; call (x),a,(); st.u32 [p],x; ret;}"
define internal i32 @a(){
ret i32 1
}

@llvm.used=appending global [1 x ptr] [ptr @a],section "llvm.metadata"
define ptx_kernel void @k(){
ret void
}
