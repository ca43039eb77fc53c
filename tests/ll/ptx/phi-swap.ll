; run: opt --passes= --emit=ptx
; The two phis exchange their values, and the exit reads one from before the exchange.
; One of them keeps its copy, so neither is lost.
; check: $L1:
; check: .pragma "nounroll";
; check: mov.b32 %r4, %r2;
; check: mov.b32 %r2, %r3;
; check: mov.b32 %r3, %r4;
; check: bra $L1;
; check-not: bra
; check: $L2:
; check: st.param.b32 [func_retval0], %r4;
define i32 @f(i32 %x, i32 %y) {
entry:
  br label %loop
exit:
  ret i32 %a
loop:
  %a = phi i32 [ %x, %entry ], [ %b, %loop ]
  %b = phi i32 [ %y, %entry ], [ %a, %loop ]
  %again = icmp ult i32 %a, %b
  br i1 %again, label %loop, label %exit, !llvm.loop !0
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
