; run: opt --passes= --emit=ptx
; One `prmt` takes any bytes of two registers.

; check: shuffled(
; check-not: shr
; check: prmt.b32 %r
; check-not: prmt
; check: ret;
define i32 @shuffled(<4 x i8> %a, <4 x i8> %b) {
  %mixed = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 3, i32 5, i32 0, i32 6>
  %word = bitcast <4 x i8> %mixed to i32
  ret i32 %word
}

; check: high_halves(
; check-not: mov
; check: , 30258;
; check: ret;
define i32 @high_halves(<2 x i16> %a, <2 x i16> %b) {
  %mixed = shufflevector <2 x i16> %a, <2 x i16> %b, <2 x i32> <i32 1, i32 3>
  %word = bitcast <2 x i16> %mixed to i32
  ret i32 %word
}

; Bytes that are back in their places need nothing.
; check: unchanged(
; check-not: prmt
; check-not: bfi
; check: ret;
define void @unchanged(ptr %from, ptr %to) {
  %bytes = load <4 x i8>, ptr %from, align 4
  store <4 x i8> %bytes, ptr %to, align 4
  ret void
}
