; run: against-ptx
; As an immediate, `true` is -1.
; check: @f: refuted
target triple = "nvptx64-nvidia-cuda"

define  void @f(ptr  %p, ptr %q, i32 %a, i32 %b)  {
e:
%x=call i32 asm "mov.b32 $0,$1\3B","=r,n"(i1 true)
store i32 %x, ptr %p
ret void
}
