; run: opt --passes=dse
; The bytes already hold the value: it was loaded from them, stored to them, or filled in, or they are copied
; onto themselves.
; rewrites: no-op no-op no-op no-op
; check: @loaded
; check-not: store
; check: @stored
; check: load
; check-not: store
; check: @filled
; check-not: store
; check-not: call void @llvm.memmove

define void @loaded(ptr %p, i1 %c) {
entry:
  %x = load i32, ptr %p
  br i1 %c, label %then, label %exit
then:
  store i32 %x, ptr %p
  br label %exit
exit:
  ret void
}

define i32 @stored(ptr %p, ptr %q, i32 %x) {
  store i32 %x, ptr %p
  %y = load i32, ptr %q
  store i32 %x, ptr %p
  ret i32 %y
}

define void @filled(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 32, i1 false)
  %field = getelementptr i8, ptr %p, i64 8
  store float 0.0, ptr %field
  ret void
}

define void @copied(ptr %p, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 %n, i1 false)
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
