; run: against-ptx
; A call does not keep the carry flag.
; check: the same value is returned

declare void @g()

define i32 @f(i32 %a,i32 %b) {
  %s = add i32 %a,%b
  %c = icmp ult i32 %s,%a
  call void @g()
  %w = zext i1 %c to i32
  ret i32 %w
}
