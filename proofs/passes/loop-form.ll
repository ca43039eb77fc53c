; passes: loop-simplify,loop-rotate
; rewrites: preheader latch exit rotated
declare void @llvm.nvvm.bar.warp.sync(i32)

; check: @ragged
; check: loop.preheader:
; check: loop.latch:
; check: done.exit:
define void @ragged(i1 %c, ptr %p) {
entry:
  br i1 %c, label %loop, label %done
loop:
  %x = load volatile i1, ptr %p
  br i1 %x, label %loop, label %rest
rest:
  %y = load volatile i1, ptr %p
  br i1 %y, label %loop, label %done
done:
  ret void
}

; check: @top_tested
; check: icmp slt i32 0, %n
; check: icmp slt i32 %next, %n
define void @top_tested(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

; check: @meets_first
; check: bar.warp.sync
; check-not: call void @llvm.nvvm.bar.warp.sync
define void @meets_first(i1 %more, ptr %p) {
entry:
  br label %loop
loop:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  br i1 %more, label %body, label %done
body:
  store i32 0, ptr %p
  br label %loop
done:
  ret void
}
