; run: opt -O0 --emit=ptx
; The verdict must not depend on unused parameters.
; check: .entry
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
define ptx_kernel void @k(ptr addrspace(1) %p, i32 %unused0, i32 %unused1, i32 %n, i32 %rows) {
entry:
  %wide.rows = sext i32 %rows to i64
  %inside = icmp slt i32 0, %n
  %any = icmp slt i64 %wide.rows, 0
  br i1 %any, label %ahead, label %done
ahead:
  br label %loop
loop:
  %words = call {i32, i32, i32, i32} asm sideeffect "@$9 ld.global.v4.b32 { $0, $1, $2, $3 }, [ $8 + 0 ];", "=r,=r,=r,=r,0,1,2,3,l,b"(i32 0, i32 0, i32 0, i32 0, ptr addrspace(1) %p, i1 %inside)
  %word = extractvalue {i32, i32, i32, i32} %words, 0
  %pair = bitcast i32 %word to <2 x bfloat>
  %low = extractelement <2 x bfloat> %pair, i64 0
  %wide = fpext bfloat %low to float
  %scaled = fmul float 2.0, %wide
  %twice = fadd float 0.0, 0.0
  %sum = fadd float %scaled, %twice
  %total = fadd float 0.0, %sum
  %bits = bitcast float %total to i32
  %other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %bits, i32 16, i32 31)
  br label %loop
done:
  ret void
}
declare i32 @llvm.nvvm.shfl.sync.bfly.i32(i32, i32, i32, i32)
