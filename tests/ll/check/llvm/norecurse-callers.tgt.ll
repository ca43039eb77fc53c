define internal i32 @f(ptr %c) norecurse {
  %z = icmp eq ptr %c, null
  br i1 %z, label %a, label %b
a:
  ret i32 0
b:
  %r = call i32 %c()
  %s = add i32 %r, 1
  ret i32 %s
}
define i32 @g() norecurse {
  %r = call i32 @f(ptr null)
  ret i32 %r
}
define i32 @k() norecurse {
  %r = call i32 @f(ptr @g)
  ret i32 %r
}
