; run: opt --passes=dse
; All extern shared arrays start at one address, so a store to one covers a store to another.
; rewrites: overwritten
; check-not: store i32

@ints = external addrspace(3) global [0 x i32]
@floats = external addrspace(3) global [0 x float]

define void @f() {
  store i32 1, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @ints, i64 2)
  store float 2.0, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @floats, i64 8)
  ret void
}
