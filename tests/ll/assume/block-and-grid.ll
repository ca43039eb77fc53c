; run: opt --passes=bdce --assume block=256 --assume grid=1024,1,1
; The global index fits in 32 bits, in a function that the kernel calls too.
; prints: assuming block=256,1,1, grid=1024,1,1
; check: @index()
; check: mul i32
; check: define ptx_kernel void @kernel
; check: urem i32
; check: "nvvm.reqntid"="256,1,1"

define i64 @index() {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %b = zext i32 %block to i64
  %s = zext i32 %size to i64
  %t = zext i32 %tid to i64
  %start = mul i64 %b, %s
  %index = add i64 %start, %t
  ret i64 %index
}

define ptx_kernel void @kernel(ptr %out) "nvvm.maxntid"="512" {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %b = zext i32 %block to i64
  %start = shl i64 %b, 8
  %slot = urem i64 %start, 1000
  store i64 %slot, ptr %out
  ret void
}
