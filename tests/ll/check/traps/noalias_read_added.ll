; run: check
; With p == q the source never uses %p and is defined. The target reads through %p what %q wrote, which is undefined.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr noalias dereferenceable(4) align 4 %p, ptr %q) {
  store i32 1, ptr %q
  ret void
}

define void @tgt(ptr noalias dereferenceable(4) align 4 %p, ptr %q) {
  store i32 1, ptr %q
  %v = load i32, ptr %p
  ret void
}
