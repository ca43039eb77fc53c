; run: against-ptx
; A function's address is no variable.
; check: @g is not a variable of the PTX

@g = global i32 5

define i32 @f() {
  %v = load i32, ptr @g
  ret i32 %v
}
