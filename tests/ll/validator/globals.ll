; run: scripted
; What a global's declaration says of its size and its contents, and what it leaves to the linker or the host.
@seven = constant i32 7
@replaceable = weak constant i32 7
@set_by_the_host = externally_initialized constant i32 7
@variable = global i32 7
@maybe_absent = extern_weak global i32
@dynamic = external addrspace(3) global [0 x i32]

define void @contents(ptr %p) {
  %a = load i32, ptr @seven ; proved: use 7
  %b = load i32, ptr @replaceable ; dropped: use 7
  %c = load i32, ptr @set_by_the_host ; dropped: use 7
  %d = load i32, ptr @variable ; dropped: use 7
  store volatile i32 %a, ptr %p
  store volatile i32 %b, ptr %p
  store volatile i32 %c, ptr %p
  store volatile i32 %d, ptr %p
  ret void
}

define void @sizes(i32 %x) {
  %a = add i32 %x, 1 ; proved: %a = load i32, ptr @variable
  %b = add i32 %x, 2 ; dropped: %b = load i32, ptr @maybe_absent
  %c = add i32 %x, 3 ; dropped: %c = load i32, ptr addrspace(3) @dynamic
  ret void
}
