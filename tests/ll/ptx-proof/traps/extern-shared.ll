; run: against-ptx
; a and b are distinct sized variables, and end as 1 and 2; in the PTX both are the dynamic shared array, so a ends as 2.
; check: @a has a size on one side only
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
@a = external addrspace(3) global i32, align 4
@b = external addrspace(3) global i32, align 4
define void @f() {
  store i32 1, ptr addrspace(3) @a
  store i32 2, ptr addrspace(3) @b
  ret void
}
