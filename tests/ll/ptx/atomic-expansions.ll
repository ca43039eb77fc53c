; run: opt --passes= --emit=ptx
; unproved: f
; What `atom` lacks is a loop round `cas`, on the enclosing word for a byte. Local memory needs no atomics.
; check: not.b32
; check: atom.relaxed.sys.cas.b32
; check: bra $L1;
; check: and.b64 %rd3, %rd0, -4;
; check: bfi.b32
; check: atom.relaxed.sys.cas.b32
; check: bra $L2;
; check: ld.local.b32
; check-not: atom
; check: st.local.b32
define void @f(ptr %p) {
  %private = alloca i32
  atomicrmw nand ptr %p, i32 5 monotonic
  cmpxchg ptr %p, i8 0, i8 1 monotonic monotonic
  atomicrmw add ptr %private, i32 1 monotonic
  ret void
}
