; run: scripted
; `tail` promises that the callee touches none of the caller's allocas.
define i32 @marked() {
  %slot = alloca i32
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 4, i1 false) ; dropped: tail call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 4, i1 false)
  %zero = load i32, ptr %slot
  ret i32 %zero
}

; A call with another convention than its callee's is undefined.
define void @convention(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false) ; dropped: call fastcc void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}

; A function attribute is about one call: the empty memset writes nothing, and the other does.
define void @attribute(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 0, i1 false) memory(none)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false) ; dropped: call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false) memory(none)
  ret void
}
