; case: f is unproved by inline
declare ptr @malloc(i64)
define i32 @g() "no-builtins" {
%m = call ptr @malloc(i64 4)
%v = load i32, ptr %m
ret i32 %v
}
define i32  @f(ptr %p)  {
e:
  %r = call i32 @g()
  ret i32 %r
}
define i32  @f.tgt(ptr %p)  {
e:
  br label %in
in:
  %m = call ptr @malloc(i64 4)
  %v = load i32, ptr %m
  br label %rest
rest:
  %res = phi i32 [%v, %in]
  ret i32 %res
}
