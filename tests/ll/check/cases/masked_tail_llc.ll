; expect: proved
; llc 22's scalarized accesses
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  %a = insertelement <4 x i32> poison, i32 %n, i64 0
  %b = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> zeroinitializer
  %m = icmp sgt <4 x i32> %b, <i32 0, i32 1, i32 2, i32 3>
  %v = call <4 x float> @llvm.masked.load.v4f32.p1(ptr addrspace(1) align 4 %in, <4 x i1> %m, <4 x float> zeroinitializer)
  %w = fadd <4 x float> %v, %v
  call void @llvm.masked.store.v4f32.p1(<4 x float> %w, ptr addrspace(1) align 4 %out, <4 x i1> %m)
  ret void
}
