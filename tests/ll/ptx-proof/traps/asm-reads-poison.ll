; run: against-ptx
; To asm a stored poison is only bits, so the other half of the word still counts.
; check: it is not proved that the same value is returned

define i32 @f(ptr addrspace(1) %p) {
  store <2 x i16> <i16 1, i16 poison>, ptr addrspace(1) %p, align 4
  %word = call i32 asm sideeffect "ld.global.b32 $0, [$1];", "=r,l,~{memory}"(ptr addrspace(1) %p)
  %low = and i32 %word, 65535
  ret i32 %low
}
