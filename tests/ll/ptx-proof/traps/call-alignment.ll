; run: against-ptx
; The argument is aligned to 16, which moves it.
; check: callalign
target triple = "nvptx64-nvidia-cuda"
define void @f(ptr %p){
call void %p(i32 9,<2 x i32> <i32 1,i32 2>),!callalign !0
ret void
}
!0=!{i32 131088}
