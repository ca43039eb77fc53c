; run: opt --passes=inline,adce
; The callee may spin for ever, whatever its caller's loop has promised.
; check: br i1 %c
define internal void @spin(i1 %c) {
e:
  br label %l
l:
  br i1 %c, label %l, label %x
x:
  ret void
}
define ptx_kernel void @k(ptr %out, i32 %n, i32 %m) mustprogress {
e:
  %c = icmp eq i32 %m, 0
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  call void @spin(i1 %c)
  %j = add i32 %i, 1
  %d = icmp ult i32 %j, %n
  br i1 %d, label %l, label %x, !llvm.loop !0
x:
  store i32 1, ptr %out
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
