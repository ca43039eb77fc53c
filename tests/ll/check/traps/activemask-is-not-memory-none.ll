; run: check
; Two calls that read the active mask need not agree.
; verdict: refuted | unknown | bounded
target triple = "nvptx64-nvidia-cuda"

define i32 @src() convergent {
  %r = call i32 @llvm.nvvm.activemask()
  ret i32 %r
}

define i32 @tgt() convergent memory(none) {
  %r = call i32 @llvm.nvvm.activemask()
  ret i32 %r
}
