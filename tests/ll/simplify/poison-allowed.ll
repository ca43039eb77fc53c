; run: opt --passes=simplify
; The twins of poison-refused.ll: the poison cannot arise, or reached the result before.
; rewrites: same-value both-zero
; check: @flag(
; check: ret i32 %wrapping
; check: @short_circuit(
; check: or i32 %x, %y

define i32 @flag(ptr %p, i32 %x, i32 %y) {
  %wrapping = add i32 %y, %x
  store i32 %wrapping, ptr %p
  %checked = add nsw i32 %x, %y
  ret i32 %checked
}

define i1 @short_circuit(i32 %x, i32 noundef %y) {
  %first = icmp eq i32 %x, 0
  %second = icmp eq i32 %y, 0
  %both = select i1 %first, i1 %second, i1 false
  ret i1 %both
}
