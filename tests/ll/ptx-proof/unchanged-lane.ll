; run: opt -O0 --emit=ptx
; The second lane goes round the loop unchanged. Its register must still be carried, for the proof to pair it with the phi.
; check: $L1:
; check: setp.lt.u32
; check: mov.b32 %r4, %r4;
; check: bra $L1;

define <2 x i32> @f(<2 x i32> %first, i32 %n) {
entry:
  br label %loop
loop:
  %pair = phi <2 x i32> [ %first, %entry ], [ %next, %loop ]
  %count = extractelement <2 x i32> %pair, i32 0
  %step = extractelement <2 x i32> %pair, i32 1
  %sum = add i32 %count, %step
  %next = insertelement <2 x i32> %pair, i32 %sum, i32 0
  %more = icmp ult i32 %sum, %n
  br i1 %more, label %loop, label %done
done:
  ret <2 x i32> %next
}
