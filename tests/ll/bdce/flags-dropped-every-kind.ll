; run: opt --passes=bdce
; `exact`, `disjoint`, `samesign` and `range` are promises about undemanded bits too.
; rewrites: needless-mask needless-mask needless-mask needless-mask
; check: lshr i32 %x, 4
; check: or i32 %x, %y
; check: icmp ult i32 %x, 16
; check: call i32 @llvm.bswap.i32(i32 %x)

define i32 @exact(i32 %x) {
  %masked = and i32 %x, -16
  %high = lshr exact i32 %masked, 4
  ret i32 %high
}

define i8 @disjoint(i32 %x, i32 %y) {
  %masked = and i32 %x, 255
  %both = or disjoint i32 %masked, %y
  %low = trunc i32 %both to i8
  ret i8 %low
}

define i1 @samesign(i32 %x) {
  %masked = and i32 %x, -16
  %small = icmp samesign ult i32 %masked, 16
  ret i1 %small
}

define i8 @range(i32 %x) {
  %masked = and i32 %x, -16777216
  %swapped = call noundef range(i32 0, 256) i32 @llvm.bswap.i32(i32 %masked)
  %low = trunc i32 %swapped to i8
  ret i8 %low
}

declare i32 @llvm.bswap.i32(i32)
