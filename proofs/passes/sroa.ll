; passes: sroa
; rewrites: zeroed promoted promoted promoted promoted promoted promoted promoted promoted
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @use(ptr)

; check: @counter
; check-not: alloca
; check: phi i32
define i32 @counter(i32 %n) {
  %i = alloca i32
  store i32 0, ptr %i
  br label %loop
loop:
  %old = load i32, ptr %i
  %new = add i32 %old, 3
  store i32 %new, ptr %i
  %more = icmp ult i32 %new, %n
  br i1 %more, label %loop, label %done
done:
  %last = load i32, ptr %i
  ret i32 %last
}

; What one path leaves uninitialised is zero.
; check: @half_set
; check: [ 0, %
define i32 @half_set(i1 %c, i32 %x) {
  %v = alloca i32
  br i1 %c, label %set, label %done
set:
  store i32 %x, ptr %v
  br label %done
done:
  %r = load i32, ptr %v
  ret i32 %r
}

; check: @copied_pair
; check-not: memcpy
; check: load float, ptr %
define float @copied_pair(ptr %p) {
  %a = alloca { i32, float }
  %b = alloca { i32, float }
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %a, ptr align 4 %p, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %b, ptr align 4 %a, i64 8, i1 false)
  %y = getelementptr i8, ptr %b, i64 4
  %r = load float, ptr %y
  ret float %r
}

; check: @in_parts
; check: lshr i64 %x, 32
define i32 @in_parts(i64 %x) {
  %v = alloca i64
  store i64 %x, ptr %v
  %high = getelementptr i8, ptr %v, i64 4
  %r = load i32, ptr %high
  ret i32 %r
}

; check: @through_a_pointer
; check: ret i32 %x
define i32 @through_a_pointer(i32 %x) {
  %v = alloca i32
  %address = alloca ptr
  store ptr %v, ptr %address
  %p = load ptr, ptr %address
  store i32 %x, ptr %p
  %r = load i32, ptr %v
  ret i32 %r
}

; A register would spread the poison of one byte to the rest.
; check: @passing_through
; check: alloca i32
define void @passing_through(ptr %to, ptr %from) {
  %v = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %v, ptr %from, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %v, i64 4, i1 false)
  ret void
}

; check: @escaping
; check: alloca i32
define void @escaping() {
  %v = alloca i32
  store i32 1, ptr %v
  call void @use(ptr %v)
  ret void
}

; check: insertvalue { i32, i32 } zeroinitializer, i32 %x, 0
define { i32, i32 } @built(i32 %x) {
  %r = insertvalue { i32, i32 } undef, i32 %x, 0
  ret { i32, i32 } %r
}

; check: @two_entries
; check-not: alloca
define i32 @two_entries(i1 %c, i32 %n) {
  %v = alloca i32
  store i32 1, ptr %v
  br i1 %c, label %double, label %step
double:
  %a = load i32, ptr %v
  %twice = shl i32 %a, 1
  store i32 %twice, ptr %v
  br label %step
step:
  %b = load i32, ptr %v
  %next = add i32 %b, 1
  store i32 %next, ptr %v
  %more = icmp ult i32 %next, %n
  br i1 %more, label %double, label %done
done:
  ret i32 %next
}
