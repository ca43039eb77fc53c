; run: opt --passes= --emit=ptx
; The version is what the asm needs, whatever the front end could have used. Comments need nothing.
; check: .version 7.4
define i32 @f(ptr addrspace(1) %p) "target-features"="+ptx88,+sm_80" {
  %x = call i32 asm sideeffect "{ /* wgmma.fence; */ here: ld.global.L2::128B.b32 $0, [$1]; } // elect.sync", "=r,l"(ptr addrspace(1) %p)
  ret i32 %x
}
