; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": [{"name": "out", "buffer": "i32", "len": 3}],
; launch:  "expect": {"out": [0, 1, 2]}}
; fault: wrong result: out[1] is 0, not 1 (2 of its values differ)
define ptx_kernel void @k(ptr %out) {
  ret void
}
