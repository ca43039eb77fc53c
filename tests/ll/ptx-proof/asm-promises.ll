; run: miscompile
; A promise to ptxas is proved where the asm makes it, and nowhere else.
; miscompile: unknown: used_bytes_mask 0xf => used_bytes_mask 0x1
; miscompile: unknown: bra.uni skip; => bra skip;
define i32 @f(ptr addrspace(1) %p, i1 %c) {
  %x = call i32 asm sideeffect ".pragma \22used_bytes_mask 0xf\22; ld.global.b32 $0, [$1];", "=r,l"(ptr addrspace(1) %p)
  call void asm sideeffect "{ @$0 bra.uni skip; membar.gl; skip: }", "b"(i1 %c)
  ret i32 %x
}
