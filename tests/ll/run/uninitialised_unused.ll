; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": [{"name": "out", "buffer": "i32", "len": 1}],
; launch:  "expect": {"out": [7]}}
; Only one byte of the word is set, and only that byte is used.
; warning: is read before it is initialised
@word = internal addrspace(3) global i32 undef, align 4
define ptx_kernel void @k(ptr %out) {
  store i8 7, ptr addrspace(3) @word
  %whole = load i32, ptr addrspace(3) @word
  %low = and i32 %whole, 255
  %is_set = icmp ne i32 %low, 0
  br i1 %is_set, label %write, label %exit
write:
  store i32 %low, ptr %out
  br label %exit
exit:
  ret void
}
