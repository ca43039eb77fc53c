target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
define noundef range(i32 0, 2) i32 @g(i32 noundef returned %x) noinline {
  %y = and i32 %x, 1
  ret i32 %y
}
define i32 @main() {
  %r = call i32 @g(i32 5)
  %z = freeze i32 %r
  %c = icmp ult i32 %z, 2
  %s = select i1 %c, i32 %z, i32 0
  ret i32 %s
}

