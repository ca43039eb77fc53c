; run: against-ptx
; A call may overwrite the `.param` of a later call's argument.
; check: written before another call
target triple = "nvptx64-nvidia-cuda"
declare i32 @g(i32)

define void @f(ptr addrspace(1) %o, i32 %a, i32 %b, i64 %c) {
  %x = call i32 @g(i32 %a)
  %y = call i32 @g(i32 %b)
  ret void
}
