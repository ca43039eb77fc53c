; run: opt --passes=bdce
; Each lane has its own mask: only lane 0 is used, and only bytes 0 and 1 of the packed word.
; rewrites: needless-operation dead-bits
; check: extractelement <2 x i32> %v, i32 0
; check-not: mul
; check: i8 0, i32 3

define i32 @one_lane(<2 x i32> %v) {
  %sum = add <2 x i32> %v, <i32 0, i32 5>
  %first = extractelement <2 x i32> %sum, i32 0
  ret i32 %first
}

define i16 @packed(<4 x i8> %v, i8 %x) {
  %square = mul i8 %x, %x
  %bytes = insertelement <4 x i8> %v, i8 %square, i32 3
  %word = bitcast <4 x i8> %bytes to i32
  %low = trunc i32 %word to i16
  ret i16 %low
}
