; run: opt --passes=dse --remarks
; prints: remarks.ll:11: dse overwritten: removed, since the store at line 12 overwrites it
; prints: remarks.ll:12: dse keeps: may be read by other threads after the barrier at line 13
; prints: remarks.ll:14: dse keeps: may be read by the load at line 15
; prints: remarks.ll:16: dse keeps: would merge with the store at line 17 if `%out` were 8-byte aligned
; prints: remarks.ll:17: dse keeps: may be read after the return at line 18

define ptx_kernel void @f(ptr %out, ptr addrspace(3) %tile, ptr addrspace(3) %other, i64 %i) {
  %first = getelementptr [2 x i32], ptr %out, i64 %i, i64 0
  %second = getelementptr [2 x i32], ptr %out, i64 %i, i64 1
  store i32 0, ptr addrspace(3) %tile
  store i32 1, ptr addrspace(3) %tile
  call void @llvm.nvvm.barrier0()
  store i32 2, ptr addrspace(3) %tile
  %x = load i32, ptr addrspace(3) %other
  store i32 %x, ptr %first
  store i32 %x, ptr %second
  ret void
}

declare void @llvm.nvvm.barrier0()
