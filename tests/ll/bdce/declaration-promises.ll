; run: opt --passes=bdce
; The declaration promises a range, and no edit of the call can take that back.
; rewrites: none

declare range(i32 0, 256) i32 @llvm.bswap.i32(i32)

define i8 @f(i32 %x) {
  %masked = and i32 %x, -16777216
  %swapped = call i32 @llvm.bswap.i32(i32 %masked)
  %low = trunc i32 %swapped to i8
  ret i8 %low
}
