; run: check
; verdict: proved
; A kernel's argument is global, so the byte is the one that the source says is defined.

define ptx_kernel void @src(ptr %p, i64 %i, ptr %q) {
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %x = load i8, ptr %at, !noundef !{}
  store i8 %x, ptr %q
  ret void
}

define ptx_kernel void @tgt(ptr %p, i64 %i, ptr %q) {
  %own = addrspacecast ptr %p to ptr addrspace(1)
  %at = getelementptr inbounds i8, ptr addrspace(1) %own, i64 %i
  %x = load i8, ptr addrspace(1) %at, !noundef !{}
  store i8 %x, ptr %q
  ret void
}
