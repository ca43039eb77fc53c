; run: opt --passes=bdce
; A smaller constant is no cheaper within one word, and `xor` with all ones is a `not`.
; rewrites: none

define i8 @one_word(i32 %x) {
  %flipped = xor i32 %x, 65295
  %low = trunc i32 %flipped to i8
  ret i8 %low
}

define i32 @not(i64 %x) {
  %flipped = xor i64 %x, -1
  %low = trunc i64 %flipped to i32
  ret i32 %low
}
