; run: against-ptx
; The register may hold any address in place of poison, and two casts need not keep their distance there.
; check: each `cvta` of a pointer that a loop carries

@s = internal addrspace(4) global i32 0
define void @f(ptr %p) {
e:
  br label %l
l:
  %q = phi ptr [poison,%e],[addrspacecast (ptr addrspace(4) @s to ptr),%l]
  %next = getelementptr i8, ptr %q, i64 4
  store volatile i64 0, ptr %p
  br label %l
}