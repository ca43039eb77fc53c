; run: opt --passes=bdce
; The shift moves the quotient out of the demanded byte. Zero takes its place, since poison would spread.
; rewrites: dead-bits
; check-not: udiv
; check: @llvm.fshl.i32(i32 0, i32 %y, i32 8)

define i8 @f(ptr %p, i32 %y) {
  %x = load i32, ptr %p
  %quotient = udiv i32 %x, %y
  %joined = call i32 @llvm.fshl.i32(i32 %quotient, i32 %y, i32 8)
  %low = trunc i32 %joined to i8
  ret i8 %low
}

declare i32 @llvm.fshl.i32(i32, i32, i32)
