; run: opt --passes=dse
; Two globals never overlap, and neither do a noalias argument and another pointer.
; rewrites: overwritten overwritten
; check-not: store i32 1

@a = addrspace(1) global i32 0
@b = addrspace(1) global i32 0

define void @globals() {
  store i32 1, ptr addrspace(1) @a
  %x = load i32, ptr addrspace(1) @b
  store i32 %x, ptr addrspace(1) @a
  ret void
}

define void @restricted(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  %x = load i32, ptr %q
  store i32 %x, ptr %p
  ret void
}
