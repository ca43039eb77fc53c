; run: opt --passes= --emit=ptx
; The text of inline asm is checked against its operands.
; error: inline asm with `$2`, which is none of its operands
define i32 @f(i32 %x) {
  %y = call i32 asm "add.s32 $0, $1, $2;", "=r,r"(i32 %x)
  ret i32 %y
}
