; run: against-ptx
; g points to global memory: the IR loads it; cvta.to.shared of an address outside the shared window is undefined in the PTX ISA.
; check: the IR reads these bytes here
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
define i32 @f(ptr %g) {
  %v = load i32, ptr %g
  ret i32 %v
}
