; run: check
; LLVM would hoist the call above its guard.
; verdict: refuted | unknown
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
define internal i32 @g(i32  %x) noinline speculatable memory(none) nounwind willreturn {
  %c = icmp eq i32 %x, 1
  %r = zext i1 %c to i32
  ret i32 %r
}
define i32 @f(i32 noundef %x) {
e:
  %c = icmp ne i32 %x, 0
  br i1 %c, label %a, label %b
a:
  %r = call i32 @g(i32 %x)
  br label %b
b:
  %p = phi i32 [ %r, %a ], [ 9, %e ]
  ret i32 %p
}

