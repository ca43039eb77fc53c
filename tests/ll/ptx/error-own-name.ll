; run: opt --passes= --emit=ptx
; The array of an alloca would hide it.
; error: a symbol named `$local0`
target triple = "nvptx64-nvidia-cuda"
@"$local0" = addrspace(1) global i32 0
define ptx_kernel void @k(ptr addrspace(1) %p, i32 %n) {
e:
%a=alloca [4 x i32],align 16
call void @llvm.memcpy.p0.p1.i64(ptr align 16 %a,ptr addrspace(1) align 16 %p,i64 16,i1 false)
store i32 1,ptr addrspace(1) @"$local0"
call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 16 %p,ptr align 16 %a,i64 16,i1 false)
ret void
}
