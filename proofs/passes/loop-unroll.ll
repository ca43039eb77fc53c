; passes: loop-unroll
; rewrites: full partial
declare i32 @llvm.nvvm.shfl.sync.down.i32(i32, i32, i32, i32)

; check: @reduce
; check: i32 4, i32 31)
; check: i32 2, i32 31)
; check: i32 1, i32 31)
; check-not: br
; check: ret
define i32 @reduce(i32 %x) {
entry:
  br label %loop
loop:
  %step = phi i32 [ 4, %entry ], [ %half, %loop ]
  %sum = phi i32 [ %x, %entry ], [ %new, %loop ]
  %other = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %sum, i32 %step, i32 31)
  %new = add i32 %sum, %other
  %half = lshr i32 %step, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %new
}

; check: @by_two
; check: store volatile
; check: store volatile
; check: llvm.loop.unroll.disable
define void @by_two(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; check: @forbidden
; check: phi
define void @forbidden(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 2
  br i1 %more, label %loop, label %done, !llvm.loop !2
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 2}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.disable"}
