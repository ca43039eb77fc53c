; expect: proved
; Only the lane that is on is loaded
target triple = "nvptx64-nvidia-cuda"

define <2 x i32> @src(ptr addrspace(1) %p) {
  %v = call <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1) align 4 %p, <2 x i1> <i1 true, i1 false>, <2 x i32> zeroinitializer)
  ret <2 x i32> %v
}
define <2 x i32> @tgt(ptr addrspace(1) %p) {
  %w = load i32, ptr addrspace(1) %p, align 4
  %v = insertelement <2 x i32> zeroinitializer, i32 %w, i64 0
  ret <2 x i32> %v
}
