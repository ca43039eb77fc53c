; run: opt -O3 --emit=ptx
; rewrites: identity partial-load
; extractvalue of insertvalue folds, whatever the member was loaded from.
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @first_member(ptr %in, ptr %out, i32 %n) {
entry:
  %scratch = alloca float
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load float, ptr %out
  %low = fcmp olt float %x, 1.0
  %from = select i1 %low, ptr %scratch, ptr %in
  %y = load float, ptr %from
  %z = fmul float %y, 3.0
  %half = insertvalue { float, float } poison, float %y, 0
  %pair = insertvalue { float, float } %half, float %z, 1
  %same = extractvalue { float, float } %pair, 0
  store float %same, ptr %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
