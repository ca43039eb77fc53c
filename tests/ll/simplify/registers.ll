; run: opt --passes=simplify
; The result could come from %x and %y at the same price, but then two registers would be needed where one was.
; check: %r = icmp ne i32 %differ, 0

define i1 @f(ptr %p, i32 %x, i32 %y) {
  %differ = xor i32 %x, %y
  store i32 %differ, ptr %p
  %same = icmp eq i32 %differ, 0
  %r = xor i1 %same, true
  ret i1 %r
}
