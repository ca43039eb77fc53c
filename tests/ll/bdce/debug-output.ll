; run: opt --passes=bdce -mllvm -debug-only=demanded-bits,bdce
; One bit decides the sign.
; prints: demanded-bits: @f: 0x80 for %masked = and i8 %x, -16
; prints: demanded-bits: @f: 0x1 for %negative = icmp slt i8 %masked, 0
; prints: bdce: @f: needless-mask at %masked = and i8 %x, -16: only its bits 0x80 are demanded

define i1 @f(i8 %x) {
  %masked = and i8 %x, -16
  %negative = icmp slt i8 %masked, 0
  ret i1 %negative
}
