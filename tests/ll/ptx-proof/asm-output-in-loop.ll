; run: opt -O0 --arch=sm_90a --emit=ptx
; This `wgmma` ignores its accumulator. The asm gives it none, so the registers may hold anything in each iteration.
; check: wgmma.mma_async

define ptx_kernel void @k(ptr %p, i64 %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %d = call { float, float, float, float } asm sideeffect "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {$0,$1,$2,$3}, $4, $4, 0, 1, 1, 0, 0;", "=f,=f,=f,=f,l"(i64 %a)
  %x = extractvalue { float, float, float, float } %d, 1
  store volatile float %x, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
