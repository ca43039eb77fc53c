; run: opt --passes= --emit=ptx
; A function that passes through as text has no instructions to select.
; error: in `@f`: a function with
; error: indirectbr
define void @f(ptr %target) {
  indirectbr ptr %target, [label %next]
next:
  ret void
}
