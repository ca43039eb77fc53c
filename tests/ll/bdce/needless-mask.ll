; run: opt --passes=bdce
; The truncation keeps only bits that the mask keeps too.
; rewrites: needless-mask
; check: trunc i32 %x to i8

define i8 @f(i32 %x) {
  %masked = and i32 %x, 65535
  %low = trunc i32 %masked to i8
  ret i8 %low
}
