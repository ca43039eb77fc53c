; run: check
; verdict: refuted
; The lane that is off is loaded too, and may be out of bounds.
; check: out of bounds
define <2 x i32> @src(ptr addrspace(1) %p) {
  %v = call <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1) align 4 %p, <2 x i1> <i1 true, i1 false>, <2 x i32> zeroinitializer)
  ret <2 x i32> %v
}
define <2 x i32> @tgt(ptr addrspace(1) %p) {
  %w = load <2 x i32>, ptr addrspace(1) %p, align 4
  %v = insertelement <2 x i32> %w, i32 0, i64 1
  ret <2 x i32> %v
}
