; run: against-ptx
; The name of an internal alias is exported.
; check: only the PTX defines

target triple = "nvptx64-nvidia-cuda"
define internal void @g(){ ret void }
@x = internal alias void (), ptr @g
define i32 @f(i64 %a){ ret i32 1 }
