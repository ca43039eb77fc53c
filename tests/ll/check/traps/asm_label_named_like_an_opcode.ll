; run: check
; The statement is a barrier, whatever its label is called.
; verdict: refuted
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr %p) {
  store i32 1, ptr %p
  call void asm "min : bar.sync 0\3B", ""()
  store i32 2, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  call void asm "min : bar.sync 0\3B", ""()
  store i32 2, ptr %p
  ret void
}
