; run: opt --passes=bdce
; A sign test needs one bit, and a comparison with 16 does not need the low four.
; rewrites: needless-operation needless-operation
; check: icmp slt i32 %x, 0
; check: icmp ult i32 %x, 16

define i1 @sign(i32 %x) {
  %a = xor i32 %x, 255
  %negative = icmp slt i32 %a, 0
  ret i1 %negative
}

define i1 @bound(i32 %x) {
  %a = or i32 %x, 7
  %small = icmp ult i32 %a, 16
  ret i1 %small
}
