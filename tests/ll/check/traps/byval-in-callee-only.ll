; run: check
; llc aligns the copy as the call says.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"
declare void @g(i8, ptr byval([16 x i8]) align 16)
define void @f(ptr %p){ call void @g(i8 1, ptr align 16 %p)
ret void }
