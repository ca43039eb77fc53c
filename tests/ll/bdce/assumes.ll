; run: opt --passes=bdce
; The assumption stays, for later passes.
; rewrites: needless-mask needless-mask

; check: icmp ult i32 %x, 200
; check: ret i32 %x
define i32 @range(i32 %x) {
  %small = icmp ult i32 %x, 200
  call void @llvm.assume(i1 %small)
  %masked = and i32 %x, 255
  ret i32 %masked
}

; check: and i32 %x, 3
; check: ret i32 %x
define i32 @bits(ptr %p) {
  %x = load i32, ptr %p
  %low = and i32 %x, 3
  %aligned = icmp eq i32 %low, 0
  call void @llvm.assume(i1 %aligned)
  %masked = and i32 %x, -4
  ret i32 %masked
}

; The call may never return, and then nothing was assumed.
; check: and i32 %x, 255
define void @too_late(i32 %x) {
  %masked = and i32 %x, 255
  call void @use(i32 %masked)
  %small = icmp ult i32 %x, 200
  call void @llvm.assume(i1 %small)
  ret void
}

declare void @use(i32)
