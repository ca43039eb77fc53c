; run: against-ptx
; The prototype exports the function.
; check: was declared with another linkage

target triple = "nvptx64-nvidia-cuda"
define internal void @f(){ret void}
define void @g(){call void @f()
ret void}
