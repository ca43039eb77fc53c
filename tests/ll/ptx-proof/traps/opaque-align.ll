; run: against-ptx
; An array whose type has no size still has an alignment.
; check: @g is less aligned

%T = type opaque
@g = external addrspace(3) global %T, align 16

define i32 @f() {
  %v = load i32, ptr addrspace(3) @g
  ret i32 %v
}
