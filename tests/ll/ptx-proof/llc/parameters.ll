; run: miscompile
; A parameter that is written is copied to the stack, and an alloca may become a register.
; miscompile: not proved: %SPL, 16 => %SPL, 12
; miscompile: not proved: st.global.b32 [%rd1], %r1; => st.global.b32 [%rd1], 0;
; miscompile: not proved: mov.b64 %rd6, 0; => mov.b64 %rd6, 8;

define ptx_kernel void @written(ptr byval([4 x i32]) align 4 %table, ptr addrspace(1) %out, i32 %i, i32 %j) {
  %own = alloca [4 x i32]
  %a = getelementptr inbounds i32, ptr %table, i32 %i
  store i32 7, ptr %a
  %b = getelementptr inbounds i32, ptr %own, i32 %i
  store i32 8, ptr %b
  %c = getelementptr inbounds i32, ptr %table, i32 %j
  %d = getelementptr inbounds i32, ptr %own, i32 %j
  %x = load i32, ptr %c
  %y = load i32, ptr %d
  %z = sub i32 %x, %y
  store i32 %z, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @promoted(ptr addrspace(1) %out, i32 %v) {
  %slot = alloca i32
  store i32 %v, ptr %slot
  %back = load i32, ptr %slot
  store i32 %back, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @widened(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %v = load <3 x i32>, ptr addrspace(1) %in, align 16
  %r = call i32 @llvm.vector.reduce.xor(<3 x i32> %v)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @optional(ptr %a, ptr %b, i1 %which) {
  %p = select i1 %which, ptr %a, ptr %b
  %is = icmp eq ptr %p, null
  br i1 %is, label %done, label %write
write:
  store i32 1, ptr %p
  br label %done
done:
  ret void
}
