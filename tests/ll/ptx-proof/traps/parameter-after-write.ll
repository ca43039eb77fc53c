; run: against-ptx
; The parameter is read where it arrived, after its copy has been written.
; check: refuted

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
