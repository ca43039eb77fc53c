; run: opt --passes=simplify
; Constants fold through every kind of operator, and a value whose bits are all known is one.
; rewrites: constant constant
; check: @folded(
; check-not: =
; check: ret i32 4
; check: @known(
; check-not: =
; check: ret i32 0

declare i32 @llvm.ctpop.i32(i32)

define i32 @folded() {
  %sum = add i8 200, 100
  %wide = sext i8 %sum to i32
  %bits = call i32 @llvm.ctpop.i32(i32 %wide)
  %odd = icmp eq i32 %bits, 3
  %r = select i1 %odd, i32 4, i32 5
  ret i32 %r
}

define i32 @known(i32 %x) {
  %high = shl i32 %x, 8
  %low = and i32 %high, 255
  ret i32 %low
}
