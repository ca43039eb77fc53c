; run: against-ptx
; `stackrestore` frees the memory.
; check: the arrays in local memory do not hold the allocas, in order

declare void @g(ptr)

define void @f() {
  %a = alloca i64, align 8
  %s = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %s)
  call void @g(ptr %a)
  ret void
}
