; run: opt --passes=dse
; A store stays if one path misses the overwrite, and stores on exclusive branches do not kill each other.
; rewrites: none

define void @one_arm(ptr %p, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %then, label %exit
then:
  store i32 2, ptr %p
  br label %exit
exit:
  ret void
}

define ptx_kernel void @exclusive(ptr %p) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = icmp ult i32 %tid, 16
  br i1 %low, label %first, label %second
first:
  store i32 1, ptr %p
  br label %exit
second:
  store i32 2, ptr %p
  br label %exit
exit:
  ret void
}

define void @trap(ptr %p, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %fail, label %exit
fail:
  call void @llvm.trap()
  unreachable
exit:
  store i32 2, ptr %p
  ret void
}

define void @endless(ptr %p, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %spin, label %exit
spin:
  br label %spin
exit:
  store i32 2, ptr %p
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.trap()
