; run: scripted
; What a pass makes is checked for form before it is given a meaning.
define i32 @use_before_definition(i32 %x) {
  %a = add i32 %x, 0 ; proved: use %x
  %b = add i32 %x, 1
  ret i32 %b ; dropped: erase ; because: not well formed
}
