; run: opt --passes=dse,bdce,simplify --emit=ptx
; rewrites: none
; A surface may lie over any memory, so the store before a read stays, and so does a write that another repeats.
; check: .global .surfref canvas;
; check: st.global
; check: suld.b.2d.v2.b8.clamp
; check: sust.b.a1d.b16.zero
; check: sust.b.a1d.b16.zero
; check: suq.channel_data_type.b32
; check: st.global
@canvas = internal addrspace(1) global i64 0

define ptx_kernel void @paint(ptr noalias %out, i32 %x) {
  %handle = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @canvas)
  store i32 1, ptr %out
  %pair = call {i16, i16} @llvm.nvvm.suld.2d.v2i8.clamp(i64 %handle, i32 %x, i32 3)
  %first = extractvalue {i16, i16} %pair, 0
  call void @llvm.nvvm.sust.b.1d.array.i16.zero(i64 %handle, i32 0, i32 %x, i16 %first)
  call void @llvm.nvvm.sust.b.1d.array.i16.zero(i64 %handle, i32 0, i32 %x, i16 7)
  %type = call i32 @llvm.nvvm.suq.channel.data.type(i64 %handle)
  store i32 %type, ptr %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @canvas, !"surface", i32 1}
