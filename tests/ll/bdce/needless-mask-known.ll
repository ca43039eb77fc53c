; run: opt --passes=bdce
; The hardware, an attribute or metadata says that the masked bits are zero. No bit changes, so `nuw` stays.
; rewrites: needless-mask needless-mask needless-mask
; check-not: = and
; check: add nuw i32 %tid, 1
; check-not: = and

define i32 @thread() {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %masked = and i32 %tid, 1023
  %next = add nuw i32 %masked, 1
  ret i32 %next
}

define i32 @attribute(i32 range(i32 0, 16) %x) {
  %masked = and i32 %x, 15
  ret i32 %masked
}

define i32 @metadata(ptr %p) {
  %x = load i32, ptr %p, !range !0
  %masked = and i32 %x, 7
  ret i32 %masked
}

!0 = !{i32 0, i32 2, i32 4, i32 8}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
