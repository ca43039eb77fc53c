; run: opt --passes=bdce
; rewrites: needless-mask needless-mask known-value known-value known-value

; check: @required
; check: store i32 %tid, ptr %out
define ptx_kernel void @required(ptr %out) "nvvm.reqntid"="128" {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %lane = and i32 %tid, 127
  store i32 %lane, ptr %out
  ret void
}

; check: @at_most
; check: store i32 %tid, ptr %out
define ptx_kernel void @at_most(ptr %out) "nvvm.maxntid"="16,16" {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %lane = and i32 %tid, 255
  store i32 %lane, ptr %out
  ret void
}

; No power of two says this. The block is flat, so its other axes are known too.
; check: @range
; check: store volatile i1 true
; check: store volatile i32 0
; check: store volatile i32 96
define ptx_kernel void @range(ptr %out) "nvvm.reqntid"="96" {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %inside = icmp ult i32 %x, 96
  store volatile i1 %inside, ptr %out
  store volatile i32 %y, ptr %out
  store volatile i32 %size, ptr %out
  store volatile i32 %x, ptr %out
  ret void
}
