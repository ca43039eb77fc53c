; run: opt --passes=globalopt,sccp,globaldce
; rewrites: none
@zq = internal global i32 5
declare void @h()
define void @w() {
  call void @h() [ "deopt"(i32 0) ]
  store i32 9, ptr @"\7Aq"
  ret void
}
define i32 @r() {
  %v = load i32, ptr @zq
  ret i32 %v
}
