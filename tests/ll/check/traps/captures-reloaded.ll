; run: check
; The reloaded pointer has only its address.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"
define void @f(ptr %p, ptr %s) {
  store ptr %p, ptr %s, !captures !0
  store i32 1, ptr %p
  ret void
}
!0 = !{!"address"}
