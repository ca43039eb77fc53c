; run: check
; With p == q the source returns 2. The added scopes make the target undefined, and opt -O2 makes it return 1.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"

define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !2
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
