; run: opt --passes=bdce
; LLVM ignores the range that an intrinsic is declared with, so it stops no rewrite.
; check: declare i32 @llvm.bswap.i32(i32)
; check: call i32 @llvm.bswap.i32(i32 %x)

declare range(i32 0, 256) i32 @llvm.bswap.i32(i32)

define i8 @f(i32 %x) {
  %masked = and i32 %x, -16777216
  %swapped = call i32 @llvm.bswap.i32(i32 %masked)
  %low = trunc i32 %swapped to i8
  ret i8 %low
}
