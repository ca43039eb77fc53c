; run: opt --passes=simplify --remarks
; Every user looks only at the low byte, so the casts can go although they change the rest. A flag sees all bits.
; rewrites: and-and-constants
; prints: in the demanded bits 0xFF
; check: @low_bits(
; check: %a = and i32 %x, 15
; check: %b = trunc i32 %x to i8
; check: @promised(
; check: %wide = zext i16 %half to i32

define i32 @low_bits(ptr %p, i32 %x) {
entry:
  %half = trunc i32 %x to i16
  %wide = zext i16 %half to i32
  br label %next
next:
  %a = and i32 %wide, 15
  %b = trunc i32 %wide to i8
  store i8 %b, ptr %p
  ret i32 %a
}

define i32 @promised(ptr %p, i32 %x) {
entry:
  %half = trunc i32 %x to i16
  %wide = zext i16 %half to i32
  store i16 %half, ptr %p
  br label %next
next:
  %a = shl nuw i32 %wide, 16
  ret i32 %a
}
