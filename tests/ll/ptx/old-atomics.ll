; run: opt --passes= --emit=ptx --arch=sm_60
; Before sm_70 an ordering is a fence, and an atomic load or store is volatile.
; check: .version 5.0
; check: ld.volatile.b32
; check: membar.gl;
; check: membar.cta;
; check: atom.cta.add.u32
; check: membar.sys;
; check: st.volatile.b32
define void @f(ptr %p) {
  %x = load atomic i32, ptr %p syncscope("device") acquire, align 4
  %y = atomicrmw add ptr %p, i32 %x syncscope("block") release
  store atomic i32 %y, ptr %p release, align 4
  ret void
}
