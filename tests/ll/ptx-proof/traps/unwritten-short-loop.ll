; run: against-ptx
; The loop leaves out the last word.
; check: bytes of the stack that may be written on some paths only

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, i32 %b) {
entry:
  %s = alloca [6 x i32]
  br label %loop
loop:
  %n = phi i32 [0, %entry], [%next, %loop]
  %at = getelementptr i32, ptr %s, i32 %n
  store i32 %n, ptr %at
  %next = add i32 %n, 1
  %more = icmp slt i32 %next, 5
  br i1 %more, label %loop, label %done
done:
  %g = getelementptr i32, ptr %s, i32 %b
  %i = load i32, ptr %g
  %x = and i32 %i, 255
  store i32 %x, ptr addrspace(1) %p
  ret void
}
