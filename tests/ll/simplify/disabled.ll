; run: opt --passes=simplify --enable-simplify=false
; rewrites: none

define i32 @f(i32 %x) {
  %r = add i32 %x, 0
  ret i32 %r
}
