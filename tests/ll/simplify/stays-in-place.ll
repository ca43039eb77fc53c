; run: opt --passes=simplify
; Looking into another block would make %x live throughout the loop.
; rewrites: none

define void @loop(ptr %p, i32 %x, i32 %y) {
entry:
  %sum = add i32 %x, %y
  br label %loop
loop:
  %r = sub i32 %sum, %y
  store volatile i32 %r, ptr %p
  br label %loop
}
