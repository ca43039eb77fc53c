; run: check
; verdict: unknown | proved
; An unused read of smid is speculatable, and opt-22 -passes=dce removes it.
define i32 @src(ptr %p, i32 %x) {
 %v = call i32 @llvm.nvvm.read.ptx.sreg.smid()
 ret i32 0
}
define i32 @tgt(ptr %p, i32 %x) {
 ret i32 0
}
