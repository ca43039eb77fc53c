; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": [{"name": "out", "buffer": "i32", "len": 1}],
; launch:  "expect": {"out": [4]}}
; prints: -3|  2.50|ff|ok|100%
@format = constant [24 x i8] c"%d|%6.2f|%llx|%s|100%%\0A\00"
@word = constant [3 x i8] c"ok\00"
declare i32 @vprintf(ptr, ptr)
define ptx_kernel void @k(ptr %out) {
  %args = alloca { i32, double, i64, ptr }
  store { i32, double, i64, ptr } { i32 -3, double 2.5, i64 255, ptr @word }, ptr %args
  %count = call i32 @vprintf(ptr @format, ptr %args)
  store i32 %count, ptr %out
  ret void
}
