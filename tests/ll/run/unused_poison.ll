; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": [{"name": "out", "buffer": "i32", "len": 1}],
; launch:  "expect": {"out": [5]}}
; Poison that nothing depends on is no fault.
define ptx_kernel void @k(ptr %out) {
  %wrapped = add nsw i32 2147483647, 1
  %far = getelementptr inbounds i32, ptr %out, i32 1000
  %chosen = select i1 false, i32 %wrapped, i32 5
  store i32 %chosen, ptr %out
  ret void
}
