; run: opt --passes=simplify --remarks
; twins: .not
; Each rule of permutes.rules fires in the function of its name, and the twin after it is left alone.

; check: @shifts-to-funnel(
; check: %1 = call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 24)
define i32 @shifts-to-funnel(i32 %x, i32 %y) {
  %1 = shl i32 %x, 24
  %2 = lshr i32 %y, 8
  %3 = or i32 %1, %2
  ret i32 %3
}
define i32 @shifts-to-funnel.not(i32 %x, i32 %y) {
  %1 = shl i32 %x, 24
  %2 = lshr i32 %y, 9
  %3 = or i32 %1, %2
  ret i32 %3
}

; check: @masked-rotate-left(
; check: %1 = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %n)
define i32 @masked-rotate-left(i32 %x, i32 %n) {
  %1 = and i32 %n, 31
  %2 = shl i32 %x, %1
  %3 = sub i32 0, %n
  %4 = and i32 %3, 31
  %5 = lshr i32 %x, %4
  %6 = or i32 %2, %5
  ret i32 %6
}
define i32 @masked-rotate-left.not(i32 %x, i32 %n, i32 %u) {
  %1 = and i32 %n, 31
  %2 = shl i32 %x, %1
  %3 = sub i32 0, %u
  %4 = and i32 %3, 31
  %5 = lshr i32 %x, %4
  %6 = or i32 %2, %5
  ret i32 %6
}

; check: @masked-rotate-right(
; check: %1 = call i32 @llvm.fshr.i32(i32 %x, i32 %x, i32 %n)
define i32 @masked-rotate-right(i32 %x, i32 %n) {
  %1 = and i32 %n, 31
  %2 = lshr i32 %x, %1
  %3 = sub i32 0, %n
  %4 = and i32 %3, 31
  %5 = shl i32 %x, %4
  %6 = or i32 %2, %5
  ret i32 %6
}
define i32 @masked-rotate-right.not(i32 %x, i32 %n, i32 %u) {
  %1 = and i32 %n, 31
  %2 = lshr i32 %x, %1
  %3 = sub i32 0, %u
  %4 = and i32 %3, 31
  %5 = shl i32 %x, %4
  %6 = or i32 %2, %5
  ret i32 %6
}

; check: @bounded-rotate-left(
; check: %1 = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %n)
define i32 @bounded-rotate-left(i32 %x, i32 range(i32 0, 2) %n) {
  %1 = shl i32 %x, %n
  %2 = sub i32 32, %n
  %3 = lshr i32 %x, %2
  %4 = or i32 %1, %3
  ret i32 %4
}
; `rotation` takes those of 32 and 64 bits.
define i16 @bounded-rotate-left.not(i16 %x, i16 %n) {
  %1 = shl i16 %x, %n
  %2 = sub i16 16, %n
  %3 = lshr i16 %x, %2
  %4 = or i16 %1, %3
  ret i16 %4
}

; check: @bounded-rotate-right(
; check: %1 = call i32 @llvm.fshr.i32(i32 %x, i32 %x, i32 %n)
define i32 @bounded-rotate-right(i32 %x, i32 range(i32 0, 2) %n) {
  %1 = lshr i32 %x, %n
  %2 = sub i32 32, %n
  %3 = shl i32 %x, %2
  %4 = or i32 %1, %3
  ret i32 %4
}
; `rotation` takes those of 32 and 64 bits.
define i16 @bounded-rotate-right.not(i16 %x, i16 %n) {
  %1 = lshr i16 %x, %n
  %2 = sub i16 16, %n
  %3 = shl i16 %x, %2
  %4 = or i16 %1, %3
  ret i16 %4
}

; check: @fshl-masks-amount(
; check: %1 = call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 %n)
define i32 @fshl-masks-amount(i32 %x, i32 %y, i32 %n) {
  %1 = and i32 %n, 255
  %2 = call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 %1)
  ret i32 %2
}
define i32 @fshl-masks-amount.not(i32 %x, i32 %y, i32 %n) {
  %1 = and i32 %n, 256
  %2 = call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 %1)
  ret i32 %2
}

; check: @fshr-masks-amount(
; check: %1 = call i32 @llvm.fshr.i32(i32 %x, i32 %y, i32 %n)
define i32 @fshr-masks-amount(i32 %x, i32 %y, i32 %n) {
  %1 = and i32 %n, 255
  %2 = call i32 @llvm.fshr.i32(i32 %x, i32 %y, i32 %1)
  ret i32 %2
}
define i32 @fshr-masks-amount.not(i32 %x, i32 %y, i32 %n) {
  %1 = and i32 %n, 256
  %2 = call i32 @llvm.fshr.i32(i32 %x, i32 %y, i32 %1)
  ret i32 %2
}

; check: @fshl-by-nothing(
; check: ret i32 %x
define i32 @fshl-by-nothing(i32 %x, i32 %y) {
  %1 = call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 0)
  ret i32 %1
}
define i32 @fshl-by-nothing.not(i32 %x, i32 %y) {
  %1 = call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 1)
  ret i32 %1
}

; check: @fshr-to-fshl(
; check: %1 = shl i32 %x, 24
define i32 @fshr-to-fshl(i32 %x) {
  %1 = call i32 @llvm.fshr.i32(i32 %x, i32 0, i32 8)
  ret i32 %1
}
define i32 @fshr-to-fshl.not(i32 %x, i32 %y) {
  %1 = call i32 @llvm.fshr.i32(i32 %x, i32 %y, i32 8)
  ret i32 %1
}

; check: @fshl-to-shl(
; check: %1 = shl i32 %x, 3
define i32 @fshl-to-shl(i32 %x) {
  %1 = call i32 @llvm.fshl.i32(i32 %x, i32 0, i32 3)
  ret i32 %1
}
define i32 @fshl-to-shl.not(i32 %x) {
  %1 = call i32 @llvm.fshl.i32(i32 %x, i32 1, i32 3)
  ret i32 %1
}

; check: @fshl-to-lshr(
; check: %1 = lshr i32 %x, 29
define i32 @fshl-to-lshr(i32 %x) {
  %1 = call i32 @llvm.fshl.i32(i32 0, i32 %x, i32 3)
  ret i32 %1
}
define i32 @fshl-to-lshr.not(i32 %x) {
  %1 = call i32 @llvm.fshl.i32(i32 1, i32 %x, i32 3)
  ret i32 %1
}

; check: @bswap-twice(
; check: ret i32 %x
define i32 @bswap-twice(i32 %x) {
  %1 = call i32 @llvm.bswap.i32(i32 %x)
  %2 = call i32 @llvm.bswap.i32(i32 %1)
  ret i32 %2
}
define i32 @bswap-twice.not(i32 %x) {
  %1 = call i32 @llvm.bitreverse.i32(i32 %x)
  %2 = call i32 @llvm.bswap.i32(i32 %1)
  ret i32 %2
}

; check: @bitreverse-twice(
; check: ret i32 %x
define i32 @bitreverse-twice(i32 %x) {
  %1 = call i32 @llvm.bitreverse.i32(i32 %x)
  %2 = call i32 @llvm.bitreverse.i32(i32 %1)
  ret i32 %2
}
define i32 @bitreverse-twice.not(i32 %x) {
  %1 = call i32 @llvm.bswap.i32(i32 %x)
  %2 = call i32 @llvm.bitreverse.i32(i32 %1)
  ret i32 %2
}

; check: @bswap-top-byte(
; check: %1 = and i32 %x, 255
define i32 @bswap-top-byte(i32 %x) {
  %1 = call i32 @llvm.bswap.i32(i32 %x)
  %2 = lshr i32 %1, 24
  ret i32 %2
}
define i32 @bswap-top-byte.not(i32 %x) {
  %1 = call i32 @llvm.bswap.i32(i32 %x)
  %2 = lshr i32 %1, 25
  ret i32 %2
}

; check: @eq-bswap-constant(
; check: %1 = icmp eq i32 %x, 201326592
define i1 @eq-bswap-constant(i32 %x) {
  %1 = call i32 @llvm.bswap.i32(i32 %x)
  %2 = icmp eq i32 %1, 12
  ret i1 %2
}
define i1 @eq-bswap-constant.not(i32 %x) {
  %1 = call i32 @llvm.bitreverse.i32(i32 %x)
  %2 = icmp eq i32 %1, 12
  ret i1 %2
}

; check: @shifts-to-bswap(
; check: %1 = call i32 @llvm.bswap.i32(i32 %x)
define i32 @shifts-to-bswap(i32 %x) {
  %1 = shl i32 %x, 24
  %2 = shl i32 %x, 8
  %3 = and i32 %2, 16711680
  %4 = or i32 %1, %3
  %5 = lshr i32 %x, 8
  %6 = and i32 %5, 65280
  %7 = or i32 %4, %6
  %8 = lshr i32 %x, 24
  %9 = or i32 %7, %8
  ret i32 %9
}
define i32 @shifts-to-bswap.not(i32 %x, i32 %u) {
  %1 = shl i32 %x, 24
  %2 = shl i32 %x, 8
  %3 = and i32 %2, 16711680
  %4 = or i32 %1, %3
  %5 = lshr i32 %x, 8
  %6 = and i32 %5, 65280
  %7 = or i32 %4, %6
  %8 = lshr i32 %u, 24
  %9 = or i32 %7, %8
  ret i32 %9
}

; check: @shifts-down-to-bswap(
; check: %1 = call i32 @llvm.bswap.i32(i32 %x)
define i32 @shifts-down-to-bswap(i32 %x) {
  %1 = lshr i32 %x, 24
  %2 = lshr i32 %x, 8
  %3 = and i32 %2, 65280
  %4 = or i32 %1, %3
  %5 = shl i32 %x, 8
  %6 = and i32 %5, 16711680
  %7 = or i32 %4, %6
  %8 = shl i32 %x, 24
  %9 = or i32 %7, %8
  ret i32 %9
}
define i32 @shifts-down-to-bswap.not(i32 %x, i32 %u) {
  %1 = lshr i32 %x, 24
  %2 = lshr i32 %x, 8
  %3 = and i32 %2, 65280
  %4 = or i32 %1, %3
  %5 = shl i32 %x, 8
  %6 = and i32 %5, 16711680
  %7 = or i32 %4, %6
  %8 = shl i32 %u, 24
  %9 = or i32 %7, %8
  ret i32 %9
}

; check: @prmt-first(
; check: ret i32 %x
define i32 @prmt-first(i32 %x, i32 %y) {
  %1 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 12816)
  ret i32 %1
}
define i32 @prmt-first.not(i32 %x, i32 %y) {
  %1 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 12817)
  ret i32 %1
}

; check: @prmt-second(
; check: ret i32 %y
define i32 @prmt-second(i32 %x, i32 %y) {
  %1 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 30292)
  ret i32 %1
}
define i32 @prmt-second.not(i32 %x, i32 %y) {
  %1 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 30293)
  ret i32 %1
}

; check: @prmt-to-bswap(
; check: %1 = call i32 @llvm.bswap.i32(i32 %x)
define i32 @prmt-to-bswap(i32 %x, i32 %y) {
  %1 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 291)
  ret i32 %1
}
define i32 @prmt-to-bswap.not(i32 %x, i32 %y) {
  %1 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 292)
  ret i32 %1
}

; check: @prmt-masks-selector(
; check: %1 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 %s)
define i32 @prmt-masks-selector(i32 %x, i32 %y, i32 %s) {
  %1 = and i32 %s, 65535
  %2 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 %1)
  ret i32 %2
}
define i32 @prmt-masks-selector.not(i32 %x, i32 %y, i32 %s) {
  %1 = and i32 %s, 30583
  %2 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 %1)
  ret i32 %2
}

; check: @prmt-of-prmt(
; check: %1 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 8961)
define i32 @prmt-of-prmt(i32 %x, i32 %y, i32 %z) {
  %1 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 291)
  %2 = call i32 @llvm.nvvm.prmt(i32 %1, i32 %z, i32 4146)
  ret i32 %2
}
define i32 @prmt-of-prmt.not(i32 %x, i32 %y, i32 %u, i32 %z) {
  %1 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 %u)
  %2 = call i32 @llvm.nvvm.prmt(i32 %1, i32 %z, i32 4146)
  ret i32 %2
}

; check: @pack-low-halves(
; check: %1 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 21520)
define i32 @pack-low-halves(i32 %x, i32 %y) {
  %1 = and i32 %x, 65535
  %2 = shl i32 %y, 16
  %3 = or i32 %1, %2
  ret i32 %3
}
define i32 @pack-low-halves.not(i32 %x, i32 %y) {
  %1 = and i32 %x, 65535
  %2 = shl i32 %y, 17
  %3 = or i32 %1, %2
  ret i32 %3
}

; check: @pack-high-halves(
; check: %1 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 30258)
define i32 @pack-high-halves(i32 %x, i32 %y) {
  %1 = lshr i32 %x, 16
  %2 = and i32 %y, -65536
  %3 = or i32 %1, %2
  ret i32 %3
}
define i32 @pack-high-halves.not(i32 %x, i32 %y) {
  %1 = lshr i32 %x, 16
  %2 = and i32 %y, -65535
  %3 = or i32 %1, %2
  ret i32 %3
}

; check: @insert-byte(
; check: %1 = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 12864)
define i32 @insert-byte(i32 %y, i32 %x) {
  %1 = shl i32 %y, 8
  %2 = and i32 %1, 65280
  %3 = and i32 %x, -65281
  %4 = or i32 %2, %3
  ret i32 %4
}
define i32 @insert-byte.not(i32 %y, i32 %x) {
  %1 = shl i32 %y, 8
  %2 = and i32 %1, 65280
  %3 = and i32 %x, -65280
  %4 = or i32 %2, %3
  ret i32 %4
}

declare i32 @llvm.bitreverse.i32(i32)
declare i32 @llvm.bswap.i32(i32)
declare i32 @llvm.fshl.i32(i32, i32, i32)
declare i32 @llvm.fshr.i32(i32, i32, i32)
declare i32 @llvm.nvvm.prmt(i32, i32, i32)
