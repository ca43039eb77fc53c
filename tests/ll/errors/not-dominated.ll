; run: opt --passes=
; A fault that only the well-formedness check finds is still reported at its instruction.
; error: not-dominated.ll:11:3
; error: the definition of `%x` does not dominate this use
define i32 @f(i1 %c) {
  br i1 %c, label %then, label %join
then:
  %x = add i32 1, 2
  br label %join
join:
  ret i32 %x
}
