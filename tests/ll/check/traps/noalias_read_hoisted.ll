; run: check
; With p == q and c false the source is defined. The target reads through %p what %q writes, which is undefined.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"

define i32 @src(ptr noalias dereferenceable(4) align 4 %p, ptr %q, i1 %c) {
e:
  store i32 1, ptr %q
  br i1 %c, label %t, label %f
t:
  %v = load i32, ptr %p
  ret i32 %v
f:
  ret i32 0
}

define i32 @tgt(ptr noalias dereferenceable(4) align 4 %p, ptr %q, i1 %c) {
e:
  %v = load i32, ptr %p
  store i32 1, ptr %q
  br i1 %c, label %t, label %f
t:
  ret i32 %v
f:
  ret i32 0
}
