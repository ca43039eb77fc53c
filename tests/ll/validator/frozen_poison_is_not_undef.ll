; run: scripted
; A frozen value is the same at each use, so the source returns 0. With undef in its place, it returns anything.
define i32 @frozen_poison() {
  %fixed = freeze i32 poison ; dropped: %fixed = or i32 undef, 0
  %zero = sub i32 %fixed, %fixed
  ret i32 %zero
}

define void @branched_on() {
entry:
  %fixed = freeze i1 poison ; dropped: %fixed = or i1 undef, false
  br i1 %fixed, label %next, label %next
next:
  ret void
}
