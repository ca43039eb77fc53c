; run: scripted
; Collectives order no memory, but each must stay where it is.
define i32 @shuffle(ptr %p, i32 %x) {
  store i32 1, ptr %p ; proved: erase
  %unused = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %x, i32 1, i32 31) ; refuted: erase
  store i32 2, ptr %p
  ret i32 %x
}

define i32 @mask_in_a_branch(i1 %c) {
entry:
  %all = call i32 @llvm.nvvm.activemask()
  br i1 %c, label %some, label %none
some:
  %fewer = call i32 @llvm.nvvm.activemask() ; refuted: use %all
  ret i32 %fewer
none:
  ret i32 0
}

; Every thread still runs one barrier, but those that met no longer do.
define void @barrier_split(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join ; refuted split: insert call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
right:
  br label %join ; refuted split: insert call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
join:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; refuted split: erase
  ret void
}
