; run: run
; launch: {"kernel": "k", "grid": 2, "block": 8, "args": [{"name": "out", "buffer": "i32", "len": 1}],
; launch:  "expect": {"out": [1]}}
; warning: but the value stays the same
; Only the threads of one block may do this with no warning.
define ptx_kernel void @k(ptr %out) {
  store i32 1, ptr %out
  ret void
}
