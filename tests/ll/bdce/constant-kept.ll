; run: opt --passes=bdce
; A smaller constant is no cheaper within one word, and `xor` with all ones is a `not`.
; rewrites: none

define i8 @one_word(i32 %x) {
  %flipped = xor i32 %x, 65295
  %low = trunc i32 %flipped to i8
  ret i8 %low
}

define i64 @not(i96 %x) {
  %flipped = xor i96 %x, -1
  %low = trunc i96 %flipped to i64
  ret i64 %low
}
