; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": [{"name": "out", "buffer": "i32", "len": 2}, {"name": "pair", "bytes": [10, 0, 0, 0, 1, 0, 0, 0]}],
; launch:  "expect": {"out": [55, 10]}}
; Recursion, a call through a table in constant memory, and a byval copy that the callee may change.
@table = addrspace(4) constant [2 x ptr] [ptr null, ptr @fibonacci]
define i32 @fibonacci(i32 %n) {
  %is_small = icmp ult i32 %n, 2
  br i1 %is_small, label %small, label %large
small:
  ret i32 %n
large:
  %one = sub i32 %n, 1
  %two = sub i32 %n, 2
  %a = call i32 @fibonacci(i32 %one)
  %b = call i32 @fibonacci(i32 %two)
  %sum = add i32 %a, %b
  ret i32 %sum
}

define void @clobber(ptr byval({ i32, i32 }) align 4 %pair) {
  store i32 0, ptr %pair
  ret void
}

define ptx_kernel void @k(ptr %out, ptr byval({ i32, i32 }) align 4 %pair) {
  call void @clobber(ptr byval({ i32, i32 }) align 4 %pair)
  %n = load i32, ptr %pair
  %second = getelementptr i32, ptr %pair, i32 1
  %which = load i32, ptr %second
  %entry = getelementptr ptr, ptr addrspace(4) @table, i32 %which
  %callee = load ptr, ptr addrspace(4) %entry
  %result = call i32 %callee(i32 %n)
  store i32 %result, ptr %out
  %next = getelementptr i32, ptr %out, i32 1
  store i32 %n, ptr %next
  ret void
}
