; run: run
; launch: {"kernel": "k", "grid": 1, "block": 8, "args": [{"name": "x", "buffer": "u32", "len": 1}, {"name": "y", "buffer": "u32", "len": 8}]}
; The same in shared memory, where a write of one byte splits the word that was read.
; fault: races with another thread's read
@s = addrspace(3) global i32 undef
define ptx_kernel void @k(ptr %x, ptr %y) {
e:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_first = icmp eq i32 %t, 0
  br i1 %is_first, label %fill, label %read
fill:
  store i32 0, ptr addrspace(3) @s
  br label %read
read:
  call void @llvm.nvvm.bar.warp.sync(i32 255)
  %v = load i32, ptr addrspace(3) @s
  %q = getelementptr i32, ptr %y, i32 %t
  store i32 %v, ptr %q
  %in = icmp ult i32 %t, 7
  br i1 %in, label %s, label %d
s:
  call void @llvm.nvvm.bar.warp.sync(i32 127)
  %z = icmp eq i32 %t, 0
  br i1 %z, label %w, label %d
w:
  store i8 9, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @s, i32 2)
  br label %d
d:
  ret void
}
