; run: opt --passes= --emit=ptx

; Two detours need one base, so it is computed above both.
; check: .func shared_base(
; check: mad.wide.s32
; check: @%p
; check-not: mad.wide
; check: ret;
define void @shared_base(ptr %p, i32 %i, i1 %a, i1 %b) {
entry:
  br i1 %a, label %first, label %between
first:
  %here = getelementptr i32, ptr %p, i32 %i
  store i32 1, ptr %here
  br label %between
between:
  br i1 %b, label %second, label %exit
second:
  %j = add nsw i32 %i, 32
  %there = getelementptr i32, ptr %p, i32 %j
  store i32 2, ptr %there
  br label %exit
exit:
  ret void
}

; The product sinks to the side that needs it, and the `xor` leaves the loop. A division never moves.
; check: .func moves(
; check-not: mul.lo
; check: $L1:
; check: mul.lo.s32
; check: xor.b32
; check: $L2:
; check: div.u32
define void @moves(ptr %p, i32 %x, i32 %y, i1 %a) {
entry:
  %product = mul i32 %x, %y
  br i1 %a, label %before, label %exit
before:
  br label %loop
loop:
  %mixed = xor i32 %product, %y
  %seen = load volatile i32, ptr %p
  %quotient = udiv i32 %mixed, %x
  %again = icmp ne i32 %seen, %quotient
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
