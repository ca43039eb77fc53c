; run: check
; The second store gives the pointer its provenance back.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"
define void @put(ptr %p, ptr %s, i1 %c) {
  store ptr %p, ptr %s, !captures !0
  br i1 %c, label %a, label %b
a:
  store ptr %p, ptr %s
  br label %b
b:
  ret void
}
!0 = !{!"address"}
