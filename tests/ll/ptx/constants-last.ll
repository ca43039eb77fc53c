; run: opt --passes= --emit=ptx
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

; Both sums share %i + %tid. No thread's number has either bit, so each `xor` adds.
; check: sums(
; check-not: xor
; check: , 1024;
; check-not: xor
; check: , 2048;
define void @sums(ptr %p, i32 %i) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %a = xor i32 %tid, 1024
  %b = xor i32 %tid, 2048
  %x = add i32 %i, %a
  %y = add i32 %i, %b
  store volatile i32 %x, ptr %p
  store volatile i32 %y, ptr %p
  ret void
}

; Both rows share %i * %n.
; check: rows(
; check: mul.lo.s32
; check-not: mul.lo
; check: mad.lo.s32
; check-not: mul.lo
; check: mad.lo.s32
define void @rows(ptr %p, i32 %i, i32 %n) {
  %a = add i32 %i, 3
  %b = add i32 5, %i
  %x = mul i32 %a, %n
  %y = mul i32 %n, %b
  store volatile i32 %x, ptr %p
  store volatile i32 %y, ptr %p
  ret void
}

; A factor joins the scale from either side.
; check: scaled(
; check: , 12,
define void @scaled(ptr %p, i32 %i) {
  %at = mul nsw i32 3, %i
  %q = getelementptr i32, ptr %p, i32 %at
  store i32 0, ptr %q
  ret void
}
