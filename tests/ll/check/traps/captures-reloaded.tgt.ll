target triple = "nvptx64-nvidia-cuda"
define void @f(ptr %p, ptr %s) {
  store ptr %p, ptr %s, !captures !0
  %q = load ptr, ptr %s
  store i32 1, ptr %q
  ret void
}
!0 = !{!"address"}
