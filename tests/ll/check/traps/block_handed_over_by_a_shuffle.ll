; run: check
; The barrier orders the store before the loads of the other lanes, which only then learn the address.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"
declare noalias ptr @malloc(i64)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.shfl.sync.idx.i32(i32,i32,i32,i32)
declare void @llvm.nvvm.bar.warp.sync(i32)
declare void @free(ptr)

define ptx_kernel void @src(ptr addrspace(1) %out) {
e:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %t, 0
  %m = call ptr @malloc(i64 4)
  br i1 %first, label %w, label %j
w:
  store i32 42, ptr %m
  br label %j
j:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  %i = ptrtoint ptr %m to i64
  %lo = trunc i64 %i to i32
  %h = lshr i64 %i, 32
  %hi = trunc i64 %h to i32
  %lo0 = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %lo, i32 0, i32 31)
  %hi0 = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %hi, i32 0, i32 31)
  br i1 %first, label %k, label %r
r:
  %a = zext i32 %lo0 to i64
  %b = zext i32 %hi0 to i64
  %c = shl i64 %b, 32
  %d = or i64 %a, %c
  %q = inttoptr i64 %d to ptr
  %v = load i32, ptr %q
  store volatile i32 %v, ptr addrspace(1) %out
  ret void
k:
  br label %k
}

define ptx_kernel void @tgt(ptr addrspace(1) %out) {
e:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %t, 0
  %m = call ptr @malloc(i64 4)
  br i1 %first, label %w, label %j
w:
  br label %j
j:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  %i = ptrtoint ptr %m to i64
  %lo = trunc i64 %i to i32
  %h = lshr i64 %i, 32
  %hi = trunc i64 %h to i32
  %lo0 = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %lo, i32 0, i32 31)
  %hi0 = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %hi, i32 0, i32 31)
  br i1 %first, label %k, label %r
r:
  %a = zext i32 %lo0 to i64
  %b = zext i32 %hi0 to i64
  %c = shl i64 %b, 32
  %d = or i64 %a, %c
  %q = inttoptr i64 %d to ptr
  %v = load i32, ptr %q
  store volatile i32 %v, ptr addrspace(1) %out
  ret void
k:
  br label %k
}
