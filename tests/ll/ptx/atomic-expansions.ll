; run: opt --passes= --emit=ptx
; What `atom` lacks is a loop round `cas`, on the enclosing word for a byte. Local memory needs no atomics.
; check: atom.relaxed.sys.cas.b32
; check: bra $L1;
; check: shl.b32
; check: atom.relaxed.sys.cas.b32
; check: bra $L3;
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
