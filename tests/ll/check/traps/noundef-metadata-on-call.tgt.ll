target triple = "nvptx64-nvidia-cuda"
define i32 @g(i32 %x) noinline {
  %r = add nsw i32 %x, 1
  ret i32 %r
}
define i32 @f(i32 %x) {
  %r = call i32 @g(i32 %x)
  ret i32 %r
}
!0 = !{}
