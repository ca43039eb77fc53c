; run: opt --passes=dse
; The wide store puts the narrow constants in bytes that nothing reads in between.
; rewrites: folded folded folded folded folded

; check: @bytes
; check: store i32 67240449, ptr %p
; check-not: store
define void @bytes(ptr %p) {
  %at1 = getelementptr i8, ptr %p, i64 1
  %at3 = getelementptr i8, ptr %p, i64 3
  store i32 131073, ptr %p
  store i8 2, ptr %at1
  store i8 4, ptr %at3
  ret void
}

; The later of two that overlap wins.
; check: @overlapping
; check: store i32 197121, ptr %p
; check-not: store
define void @overlapping(ptr %p) {
  %at1 = getelementptr i8, ptr %p, i64 1
  store i32 0, ptr %p
  store i16 -255, ptr %p
  store i16 770, ptr %at1, align 1
  ret void
}

; check: @into_a_vector
; check: store <2 x float> <float 0.000000e+00, float 1.000000e+00>
; check-not: store
define void @into_a_vector(ptr %p) {
  %second = getelementptr float, ptr %p, i64 1
  store <2 x float> zeroinitializer, ptr %p
  store float 1.0, ptr %second
  ret void
}

; Reading the other half is no obstacle.
; check: @across_blocks
; check: store i64 4294967303, ptr %p
; check-not: store
define i32 @across_blocks(ptr %p, i1 %c) {
entry:
  %high = getelementptr i8, ptr %p, i64 4
  store i64 4294967296, ptr %p
  br i1 %c, label %then, label %join
then:
  %x = load i32, ptr %high
  br label %join
join:
  %seen = phi i32 [ 0, %entry ], [ %x, %then ]
  store i32 7, ptr %p
  ret i32 %seen
}

; check: @in_a_loop
; check: store i32 9, ptr %slot
; check-not: store
define void @in_a_loop(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  store i8 9, ptr %slot
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
