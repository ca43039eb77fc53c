; expect: proved
; The index became a moving pointer.
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
define ptx_kernel void @k(ptr addrspace(1) %p, i64 %n, i64 %stride) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %at = mul i64 %i, %stride
  %slot = getelementptr i32, ptr addrspace(1) %p, i64 %at
  store i32 7, ptr addrspace(1) %slot
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
