; run: opt --passes= --emit=ptx
; An `alloca` of unknown size grows the stack, and a variadic function walks its buffer.
; check: stacksave.u64
; check: alloca.u64
; check: stackrestore.u64
define i32 @f(i32 %count, ...) {
  %saved = call ptr @llvm.stacksave.p0()
  %lists = alloca ptr, i32 %count
  call void @llvm.va_start.p0(ptr %lists)
  %first = va_arg ptr %lists, i32
  call void @llvm.stackrestore.p0(ptr %saved)
  ret i32 %first
}
