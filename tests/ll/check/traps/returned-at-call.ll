; run: check
; The call promises what the callee no longer does.
; verdict: refuted | unknown
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
define range(i32 0, 1) i32 @g(i32 %x) noinline {
  ret i32 %x
}
define i32 @f() {
  %r = call i32 @g(i32 returned 5)
  ret i32 0
}

