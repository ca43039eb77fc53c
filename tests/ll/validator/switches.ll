; run: scripted
; A switch goes to its one case, or else to the default.

define i32 @cases(i32 noundef %x) {
  switch i32 %x, label %other [ i32 1, label %one i32 2, label %few i32 3, label %few ]
one:
  ret i32 %x ; proved: ret i32 1
few:
  ret i32 %x ; refuted: ret i32 2
other:
  %is_one = icmp eq i32 %x, 1 ; proved: use false
  %is_four = icmp eq i32 %x, 4 ; refuted: use false
  %either = or i1 %is_one, %is_four
  %r = zext i1 %either to i32
  ret i32 %r
}

define void @on_poison(i32 %x) {
  %frozen = freeze i32 %x ; dropped: use %x
  switch i32 %frozen, label %end [ i32 1, label %end ]
end:
  ret void
}
