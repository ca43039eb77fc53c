; run: opt --passes=simplify
; Each has a cheaper expression with the same bits, which is poison more often.
; rewrites: none

; The sum with nsw cannot stand for the one without.
define i32 @flag(ptr %p, i32 %x, i32 %y) {
  %checked = add nsw i32 %x, %y
  store i32 %checked, ptr %p
  %wrapping = add i32 %y, %x
  ret i32 %wrapping
}

; The select hides poison in %y when %x is zero, and (%x | %y) == 0 would not.
define i1 @short_circuit(i32 %x, i32 %y) {
  %first = icmp eq i32 %x, 0
  %second = icmp eq i32 %y, 0
  %both = select i1 %first, i1 %second, i1 false
  ret i1 %both
}

; The difference may overflow only where the select does not take it.
define i32 @guarded(i32 %x, i32 %y, i1 %c, ptr %p) {
  %checked = sub nsw i32 %x, %y
  %guarded = select i1 %c, i32 %checked, i32 0
  %wrapping = sub i32 %x, %y
  %r = xor i32 %guarded, %wrapping
  ret i32 %r
}
