; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": [{"name": "n", "scalar": "i64", "value": 1}]}
; error: args[0]: `n` is 8 bytes, but the parameter is `i32`, of 4 bytes
define ptx_kernel void @k(i32 %n) {
  ret void
}
