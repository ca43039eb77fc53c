; run: opt -O3 --emit=ptx
; With no --arch, the architecture is the input's own.
; check: .target sm_90
; check: .reqnctapercluster 2, 1, 1
; check: 900
target triple = "nvptx64-nvidia-cuda"
@q = private constant [12 x i8] c"__CUDA_ARCH\00"
define ptx_kernel void @k(ptr %p) "target-cpu"="sm_90" "target-features"="+ptx88,+sm_90" "nvvm.cluster_dim"="2,1,1" {
  %a = call i32 @__nvvm_reflect(ptr @q)
  store i32 %a, ptr %p
  ret void
}
declare i32 @__nvvm_reflect(ptr)
