; run: opt --passes= --emit=ptx
; An array that is only accessed at constant offsets is kept in registers, which are cut so that `mov` can pack each access.
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; check: .entry copied
; check-not: .local
; check: .reg .b32 $local0_12;
; check-not: .local
; check: ret;
define ptx_kernel void @copied(ptr %p, i32 %n) {
entry:
  %copy = alloca { double, i32, i32 }, align 16
  %count = getelementptr i8, ptr %copy, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %copy, ptr align 16 %p, i64 16, i1 false)
  br label %loop
loop:
  %old = load double, ptr %copy, align 8
  %new = fadd double %old, 1.0
  store double %new, ptr %copy, align 8
  %i = load i32, ptr %count
  %next = add i32 %i, 1
  store i32 %next, ptr %count
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %p, ptr align 16 %copy, i64 16, i1 false)
  ret void
}

; check: .entry bytes
; check-not: .local
; check: .reg .b8 $local0_1;
; check-not: .local
; check: ret;
define ptx_kernel void @bytes(ptr %p, ptr %q, i8 %x, i16 %y) {
  %copy = alloca [8 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %copy, ptr align 8 %p, i64 8, i1 false)
  %second = getelementptr i8, ptr %copy, i64 1
  %third = getelementptr i8, ptr %copy, i64 2
  %last = getelementptr i8, ptr %copy, i64 6
  %byte = load i8, ptr %second
  %half = load i16, ptr %third
  store i8 %x, ptr %second
  store i16 %y, ptr %third
  store i16 -2, ptr %last
  store i8 -3, ptr %copy
  %a = sext i8 %byte to i32
  %b = sext i16 %half to i32
  %sum = add i32 %a, %b
  store i32 %sum, ptr %q
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %p, ptr align 8 %copy, i64 8, i1 false)
  ret void
}

; check: .entry indexed
; check: .local
define ptx_kernel void @indexed(ptr %p, i32 %i) {
  %copy = alloca [4 x i32], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %copy, ptr align 16 %p, i64 16, i1 false)
  %at = getelementptr i32, ptr %copy, i32 %i
  %x = load i32, ptr %at
  store i32 %x, ptr %p
  ret void
}
