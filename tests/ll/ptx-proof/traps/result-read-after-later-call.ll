; run: against-ptx
; A later call may overwrite the `.param` of an earlier result.
; check: not the result of the call just before it
target triple = "nvptx64-nvidia-cuda"
declare i32 @g(i32)

define void @f(ptr addrspace(1) %o, i32 %a, i32 %b, i64 %c) {
  %x = call i32 @g(i32 %a)
  %y = call i32 @g(i32 %b)
  store i32 %x, ptr addrspace(1) %o
  ret void
}
