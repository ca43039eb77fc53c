; run: opt --passes=
; Values are renumbered without gaps. Numbered globals keep their numbers, which LLVM wants in order.
; check: define i32 @0(i32 %0) {
; check: %2 = add i32 %0, 1
; check: br label %3
; check: %"7" = phi i32 [ %2, %1 ]
; check: @4 = global ptr @0
define i32 @0(i32) {
  %5 = add i32 %0, 1
  br label %9
9:
  %"7" = phi i32 [ %5, %1 ]
  ret i32 %"7"
}

@4 = global ptr @0
