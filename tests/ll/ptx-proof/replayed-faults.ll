; run: miscompile
; An access that a GPU could stop at is refuted, and so is a wrong table.
; miscompile: refuted: ld.global.b32 %r0, [%rd0]; ld.global.b32 %r1, [%rd0+4]; => ld.global.v2.b32 {%r0, %r1}, [%rd0];
; miscompile: refuted: @%p0 ld.global.u16 %r3, [%rd2]; => ld.global.u16 %r3, [%rd2]; selp.b32 %r3, %r3, 0, %p0;
; miscompile: refuted: {1, 2, 3, 4} => {1, 2, 4, 4}
@table.local = internal addrspace(4) constant [4 x i8] c"\01\02\03\04"
define ptx_kernel void @pair(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %v = load <2 x i32>, ptr addrspace(1) %in, align 4
  store <2 x i32> %v, ptr addrspace(1) %out, align 8
  ret void
}
define i16 @guarded(ptr addrspace(1) %in, i32 %i, i32 %n) {
entry:
  %inside = icmp ult i32 %i, %n
  br i1 %inside, label %read, label %done
read:
  %at = getelementptr i16, ptr addrspace(1) %in, i32 %i
  %v = load i16, ptr addrspace(1) %at
  br label %done
done:
  %r = phi i16 [ %v, %read ], [ 0, %entry ]
  ret i16 %r
}
define i8 @lookup(i64 %i) {
  %at = getelementptr i8, ptr addrspace(4) @table.local, i64 %i
  %v = load i8, ptr addrspace(4) %at
  ret i8 %v
}
