; run: scripted
; A barrier publishes memory, whatever marks its asm lacks.
define i32 @counted(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p ; refuted: erase
  %count = call i32 asm "bar.red.popc.u32 $0, 0, 1;", "=r"() convergent
  store i32 2, ptr addrspace(3) %p
  ret i32 %count
}
