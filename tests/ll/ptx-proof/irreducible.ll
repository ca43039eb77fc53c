; run: miscompile
; A cycle with two entries, each with a phi and a store. The PTX must enter it where the IR does.
; miscompile: refuted: setp.lt.u32 => setp.ge.u32
; miscompile: refuted: add.s32 %r4, %r4, 3; => add.s32 %r4, %r4, 4;
; miscompile: unknown: bra.uni $L1; => bra.uni $L2;

define ptx_kernel void @zigzag(ptr %out, i32 %a) {
entry:
  %is.small = icmp ult i32 %a, 100
  br i1 %is.small, label %up, label %down
up:
  %u = phi i32 [ %a, %entry ], [ %half, %down ]
  %more = add i32 %u, 3
  store volatile i32 %more, ptr %out
  br label %down
down:
  %d = phi i32 [ %a, %entry ], [ %more, %up ]
  %half = lshr i32 %d, 1
  store volatile i32 %half, ptr %out
  %goes.on = icmp ugt i32 %half, 9
  br i1 %goes.on, label %up, label %done
done:
  ret void
}
