; run: opt --passes=loop-versioning-licm --remarks
; rewrites: none
; prints: one loop: the function is `optsize`
; prints: one loop: it is marked `llvm.loop.licm_versioning.disable`
; prints: one loop: it has a convergent operation
; prints: one loop: its control flow is divergent
; prints: one loop: its trip count cannot be computed
; prints: one loop: its trip count is one or less
; prints: one loop: a stride does not fit
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.activemask()

define ptx_kernel void @small(ptr %out, ptr %factor, i32 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %f = load i32, ptr %factor
  %place = getelementptr i32, ptr %out, i32 %i
  store i32 %f, ptr %place
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @marked(ptr %out, ptr %factor, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %f = load i32, ptr %factor
  %place = getelementptr i32, ptr %out, i32 %i
  store i32 %f, ptr %place
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

define ptx_kernel void @convergent(ptr %out, ptr %factor, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %f = load i32, ptr %factor
  %place = getelementptr i32, ptr %out, i32 %i
  store i32 %f, ptr %place
  %mask = call i32 @llvm.nvvm.activemask()
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @divergent(ptr %out, ptr %factor, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %f = load i32, ptr %factor
  %place = getelementptr i32, ptr %out, i32 %i
  store i32 %f, ptr %place
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %ours = icmp eq i32 %tid, %i
  br i1 %ours, label %side, label %latch
side:
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @uncounted(ptr %out, ptr %factor, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %f = load i32, ptr %factor
  %place = getelementptr i32, ptr %out, i32 %i
  store i32 %f, ptr %place
  %next = add i32 %i, %f
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @once(ptr %out, ptr %factor, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %f = load i32, ptr %factor
  %place = getelementptr i32, ptr %out, i32 %i
  store i32 %f, ptr %place
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 1
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @far(ptr %out, ptr %factor, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %f = load i32, ptr %factor
  %place = getelementptr [4000000000 x i8], ptr %out, i32 %i
  store i32 %f, ptr %place
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.licm_versioning.disable"}
