; run: opt --passes=globalopt,sccp,globaldce
; rewrites: none
@a.b = internal addrspace(1) global i32 5
define ptx_kernel void @k(ptr %out) {
  call void asm sideeffect "st.global.u32 [a_$$_b], 9;", "~{memory}"()
  %v = load i32, ptr addrspace(1) @a.b
  store i32 %v, ptr %out
  ret void
}
