; passes: sink,early-propagation,early-cse
; Numba's iterators select by the condition that they then branch on.
; check-not: select
; check: ret i32 %next
define i32 @iterator(i32 %i, i32 %left) {
  %is_valid = icmp sgt i32 %left, 0
  %next = add i32 %i, 1
  %chosen = select i1 %is_valid, i32 %next, i32 %i
  br i1 %is_valid, label %body, label %exit
body:
  ret i32 %chosen
exit:
  ret i32 0
}
