; run: opt --passes=bdce
; A lane number is below 32.
; rewrites: known-value known-value
; check-not: = call
; check: ret i32 0

define i32 @f() {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %warp = lshr i32 %lane, 5
  ret i32 %warp
}

declare i32 @llvm.nvvm.read.ptx.sreg.laneid()
