; run: opt --passes=
; What `!nvvm.annotations` says of a function moves onto the function. The rest stays.
; check: define ptx_kernel void @k(ptr byval(i32) alignstack(16) "nvvm.grid_constant" %config) #0
; check: attributes #0 = { "nvvm.maxntid"="1,8" "nvvm.reqntid"="32,1,2" "nvvm.minctasm"="2" "nvvm.maxnreg"="64" "nvvm.cluster_dim"="4" "nvvm.maxclusterrank"="4" }
; check: !nvvm.annotations = !{!1, !3}
; check-not: "kernel"
; check: !1 = !{ptr @k, !"unknown", i32 7}
; check: !3 = !{ptr addrspace(1) @image, !"texture", i32 1}
@image = addrspace(1) global i64 0

define void @k(i32* byval %config) {
  ret void
}

!nvvm.annotations = !{!0, !1, !2, !3}
!0 = !{void (i32*)* @k, !"kernel", i32 1, !"maxntidy", i32 8, !"reqntidz", i32 2, !"reqntidx", i32 32}
!1 = !{void (i32*)* @k, !"minctasm", i32 2, !"unknown", i32 7, !"maxnreg", i32 64, !"cluster_dim_x", i32 4}
!2 = !{void (i32*)* @k, !"maxclusterrank", i32 4, !"align", i32 65552, !"grid_constant", !{i32 1}}
!3 = !{i64 addrspace(1)* @image, !"texture", i32 1}
