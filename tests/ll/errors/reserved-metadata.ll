; run: opt --passes=dce
; error: is reserved
; LLVM gives this kind no meaning, so it must not get ours.

define i32 @f() {
  %x = add i32 poison, 1, !veriptx\20noundef !{}
  ret i32 1
}
