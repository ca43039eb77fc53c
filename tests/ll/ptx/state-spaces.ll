; run: opt --passes= --emit=ptx
; A generic pointer is followed through offsets and selects to where it came from.
; One that may point into two spaces stays generic, and so does a device function's argument.
; check: cvta.to.global.u64
; check: ld.global.nc.b32
; check: st.shared.b32 [tile+8],
; check: st.global.b32
; check: st.b32
; check: .func device(
; check: st.b32
@tile = internal addrspace(3) global [4 x i32] undef

define ptx_kernel void @k(ptr noalias readonly %in, ptr %a, ptr %b, i1 %c) {
  %x = load i32, ptr %in
  %shared = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 2
  store i32 %x, ptr %shared
  %global = select i1 %c, ptr %a, ptr %b
  store i32 %x, ptr %global
  %either = select i1 %c, ptr %a, ptr %shared
  store i32 %x, ptr %either
  ret void
}

define void @device(ptr %p) {
  store i32 0, ptr %p
  ret void
}
