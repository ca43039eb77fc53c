; run: run
; launch: {"kernel": "k", "grid": 1, "block": 64, "args": [{"name": "data", "buffer": "i32", "len": 2}]}
; fault: of offset 4 of `data` races with another thread's
; The buffer has long been taken for an input when one warp reads a word that the other then writes.
define ptx_kernel void @k(ptr %data) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %first = load i32, ptr %data
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 2000
  br i1 %again, label %loop, label %done
done:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %second = getelementptr i32, ptr %data, i32 1
  %value = load i32, ptr %second
  %ignored = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 0, i32 0, i32 31)
  %writes = icmp eq i32 %thread, 63
  br i1 %writes, label %write, label %end
write:
  store i32 1, ptr %second
  br label %end
end:
  ret void
}
