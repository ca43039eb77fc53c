; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": [{"name": "n", "scalar": "i32", "value": 2147483647}]}
; fault: the branch's condition is poison
define ptx_kernel void @k(i32 %n) {
  %next = add nsw i32 %n, 1
  %more = icmp sgt i32 %next, 0
  br i1 %more, label %exit, label %exit
exit:
  ret void
}
