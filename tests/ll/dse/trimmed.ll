; run: opt --passes=dse
; The dead ends go, as far as that leaves no more accesses.
; rewrites: trimmed trimmed trimmed trimmed trimmed trimmed

; check: @tail
; check: @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 48, i1 false)
define void @tail(ptr %p, <4 x i32> %v) {
  %last = getelementptr i8, ptr %p, i64 48
  call void @llvm.memset.p0.i64(ptr align 16 dereferenceable(64) %p, i8 0, i64 64, i1 false)
  store <4 x i32> %v, ptr %last
  ret void
}

; Twenty bytes are dead, but cutting more than 16 would cost the alignment.
; check: @head
; check: getelementptr i8, ptr %p, i64 16
; check: i8 %byte, i64 48, i1 false)
define void @head(ptr %p, i8 %byte, [5 x i32] %v) {
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 %byte, i64 64, i1 false)
  store [5 x i32] %v, ptr %p
  ret void
}

; check: @copy
; check: getelementptr i8, ptr %to, i64 8
; check: getelementptr i8, ptr %from, i64 8
; check: @llvm.memmove.p0.p0.i64(ptr align 8 %1, ptr align 8 %2, i64 24, i1 false)
define void @copy(ptr %to, ptr %from, i64 %x) {
  call void @llvm.memmove.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 32, i1 false)
  store i64 %x, ptr %to
  ret void
}

; check: @vector
; check: <2 x i32> <i32 2, i32 3>
; check: store <2 x i32> %1, ptr %2, align 8
define void @vector(ptr %p, <4 x i32> %v, i64 %x) {
  store <4 x i32> %v, ptr %p, align 16
  store i64 %x, ptr %p, align 4, !nontemporal !{i32 1}
  ret void
}

; The load says that the object is aligned, and nothing reads the rest of it.
; check: @unread
; check: @llvm.memcpy.p0.p0.i64(ptr align 4 %local, ptr align 1 %from, i64 4, i1 false)
define i32 @unread(ptr %from) {
  %local = alloca [16 x i8], align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %local, ptr %from, i64 16, i1 false)
  %x = load i32, ptr %local, align 4
  ret i32 %x
}

; check: @before_a_loop
; check: i8 0, i64 32, i1 false)
define void @before_a_loop(ptr %p, <4 x i32> %v, i32 %n) {
entry:
  %last = getelementptr i8, ptr %p, i64 32
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 48, i1 false)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %seen = load volatile i32, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store <4 x i32> %v, ptr %last
  ret void
}
