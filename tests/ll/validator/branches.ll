; run: scripted
; The overwrite has to be on every path that goes on.
define void @both_arms(ptr %p, i1 %c) {
entry:
  store i32 0, ptr %p ; proved: erase
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p ; refuted: erase
  br label %join
right:
  store i32 2, ptr %p
  br label %join
join:
  ret void
}

define void @one_arm(ptr %p, i1 %c) {
entry:
  store i32 0, ptr %p ; refuted: erase
  br i1 %c, label %left, label %join
left:
  store i32 1, ptr %p
  br label %join
join:
  ret void
}

define void @other_arm_is_undefined(ptr %p, i1 %c) {
entry:
  store i32 0, ptr %p ; proved: erase
  br i1 %c, label %left, label %never
left:
  store i32 1, ptr %p
  ret void
never:
  unreachable
}

define i32 @arms_swapped(i1 %c) {
entry:
  br i1 %c, label %left, label %right ; refuted: br i1 %c, label %right, label %left
left:
  ret i32 1
right:
  ret i32 2
}
