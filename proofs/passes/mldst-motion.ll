; passes: mldst-motion
; rewrites: joined sunk

; check: join:
; check: phi i32 [ 0, %entry ], [ %v, %then ]
; check: store
define void @joined(ptr %p, ptr noalias %q, i1 %c) {
entry:
  store i32 0, ptr %p
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %q
  store i32 %v, ptr %p
  br label %join
join:
  ret void
}

; The load may read the first store.
define void @joined.not(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 0, ptr %p
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %q
  store i32 %v, ptr %p
  br label %join
join:
  ret void
}

; check: @sunk
; check: else:
; check: store i32 0
define i32 @sunk(ptr %p, i1 %c) {
  store i32 0, ptr %p
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  ret i32 1
else:
  ret i32 2
}
