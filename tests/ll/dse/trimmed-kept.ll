; run: opt --passes=dse
; rewrites: none

; Two accesses would become four.
define void @would_cost_more(ptr %p, i32 %x) {
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 32, i1 false)
  store i32 %x, ptr %p
  ret void
}

define void @three_lanes_left(ptr %p, <4 x i32> %v, i32 %x) {
  store <4 x i32> %v, ptr %p, align 16
  store i32 %x, ptr %p
  ret void
}

define void @middle(ptr %p, <4 x i32> %v) {
  %middle = getelementptr i8, ptr %p, i64 16
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 48, i1 false)
  store <4 x i32> %v, ptr %middle
  ret void
}

define void @published(ptr %p, <4 x i32> %v) {
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 48, i1 false)
  fence seq_cst
  store <4 x i32> %v, ptr %p
  ret void
}

define void @volatile(ptr %p, <4 x i32> %v) {
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 48, i1 true)
  store <4 x i32> %v, ptr %p
  ret void
}

define void @unknown_length(ptr %p, i64 %n, <4 x i32> %v) {
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 %n, i1 false)
  store <4 x i32> %v, ptr %p
  ret void
}
