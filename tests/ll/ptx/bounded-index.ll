; run: opt --passes= --emit=ptx
; A lane's number is too small for the sum to wrap, so both stores share a base. Each read of it gives the same.
; check: %laneid
; check-not: %laneid
; check: mad.wide.s32
; check-not: mad
; check: +128], 2;
define void @f(ptr addrspace(3) %tile) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %lane.wide = zext i32 %lane to i64
  %first = getelementptr i32, ptr addrspace(3) %tile, i64 %lane.wide
  store i32 1, ptr addrspace(3) %first
  %again = call i32 asm "mov.u32 $0, %laneid;", "=r"()
  %next = add i32 %again, 32
  %next.wide = zext i32 %next to i64
  %second = getelementptr i32, ptr addrspace(3) %tile, i64 %next.wide
  store i32 2, ptr addrspace(3) %second
  ret void
}

; This asm gets a definite address even if the index is poison, so the flag is not used.
; check: cvt.u64.u32
define void @frozen(ptr addrspace(1) %in, i32 %to, i32 %i) {
  %i.wide = zext nneg i32 %i to i64
  %from = getelementptr i8, ptr addrspace(1) %in, i64 %i.wide
  call void asm sideeffect "cp.async.cg.shared.global [$0], [$1], $2, $2;", "r,l,n"(i32 %to, ptr addrspace(1) %from, i32 16)
  ret void
}
