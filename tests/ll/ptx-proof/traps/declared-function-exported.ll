; run: against-ptx
; The PTX exports a function that another module is to define.
; check: only the PTX defines

target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k() { ret void }
declare void @g()
