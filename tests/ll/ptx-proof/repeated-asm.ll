; run: opt -O0 --emit=ptx
; One asm text on two values.
; check: .entry
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @widen(ptr %out, float %f, i32 %n) {
entry:
  %some = icmp ne i32 %n, 0
  br i1 %some, label %done, label %work
work:
  %a = call i16 asm "{ cvt.rn.bf16.f32 $0, $1;}", "=h,f"(float %f)
  %c = icmp sgt i32 %n, 0
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %b = phi i16 [ %a, %work ], [ 7, %other ]
  %x = call float asm "{ mov.b32 $0, {0,$1};}", "=f,h"(i16 %a)
  %y = call float asm "{ mov.b32 $0, {0,$1};}", "=f,h"(i16 %b)
  %p = fmul contract float %y, %f
  %bits = bitcast float %p to i32
  store i32 %bits, ptr %out
  br label %done
done:
  ret void
}
