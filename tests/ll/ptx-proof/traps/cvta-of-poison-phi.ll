; run: against-ptx
; The register may hold any address in place of poison, and the two casts do not give that back.
; check: each `cvta` of a pointer that a loop carries

@s = internal addrspace(3) global i32 undef
define void @f(ptr %p) {
e:
  br label %l
l:
  %q = phi ptr [poison,%e],[addrspacecast (ptr addrspace(3) @s to ptr),%l]
  store volatile i64 0, ptr %p
  br label %l
}