; run: opt --passes=dse
; A record is cleared and then filled in. The zeros close the gaps between its fields, and the memset dies.
; rewrites: merged merged overwritten-by-parts
; check-not: call void @llvm.memset
; check: store <4 x float>
; check: store <4 x i32>
; check-not: store
; check: ret void

define void @f(ptr %p, float %x, i32 %id) {
  %y = getelementptr i8, ptr %p, i64 8
  %first = getelementptr i8, ptr %p, i64 20
  %second = getelementptr i8, ptr %p, i64 31
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 32, i1 false)
  store float %x, ptr %p, align 16
  store float %x, ptr %y
  store i32 %id, ptr %first
  store i8 1, ptr %second
  ret void
}
