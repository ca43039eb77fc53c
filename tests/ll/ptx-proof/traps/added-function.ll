; run: against-ptx
; The linker would prefer it to another module's weak @h.
; check: only the PTX defines @h

target triple = "nvptx64-nvidia-cuda"
define void @g() { ret void }
