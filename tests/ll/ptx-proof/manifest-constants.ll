; run: opt --passes= --emit=ptx
; The address of a global is not a manifest constant.
@g = addrspace(1) global i32 0

; check: address(
; check: ], 20;
define i32 @address() {
  %is_known = call i1 @llvm.is.constant.p1(ptr addrspace(1) @g)
  %r = select i1 %is_known, i32 10, i32 20
  ret i32 %r
}
