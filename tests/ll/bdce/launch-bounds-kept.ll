; run: opt --passes=bdce --remarks
; rewrites: none
; prints: launch-bounds-kept.ll:7: bdce keeps: it clears the bits 0x80, which may be set, and the store at line 8 demands them

define ptx_kernel void @one_more(ptr %out) "nvvm.reqntid"="129" {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %lane = and i32 %tid, 127
  store i32 %lane, ptr %out
  ret void
}

; `maxntid` bounds only the product, so the block may be 256 by 1.
define ptx_kernel void @any_shape(ptr %out) "nvvm.maxntid"="16,16" {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %lane = and i32 %tid, 15
  store i32 %lane, ptr %out
  ret void
}

; Launch bounds mean nothing on a function that is not launched.
define i32 @not_a_kernel() "nvvm.reqntid"="128" {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %lane = and i32 %tid, 127
  ret i32 %lane
}
