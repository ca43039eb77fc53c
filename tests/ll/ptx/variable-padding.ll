; run: opt --passes= --emit=ptx
; A variable has its padding, which code may write.
; check: .b8 three[16] = {1, 0, 0, 0, 2, 0, 0, 0, 3
; check: .u64 odd = 5;

@three = addrspace(1) global <3 x i32> <i32 1, i32 2, i32 3>
@odd = addrspace(1) global i40 5

define void @f(<4 x i32> %v) {
  store <4 x i32> %v, ptr addrspace(1) @three
  ret void
}
