; run: scripted
; A release publishes, an acquire may change, and a relaxed or volatile access touches its own bytes.
@data = addrspace(1) global i32 0
@flag = addrspace(1) global i32 0

define void @orderings() {
  store i32 1, ptr addrspace(1) @data ; proved: erase
  %relaxed = atomicrmw add ptr addrspace(1) @flag, i32 1 monotonic
  store i32 2, ptr addrspace(1) @data ; proved: erase
  %acquired = load atomic i32, ptr addrspace(1) @flag acquire, align 4
  store i32 3, ptr addrspace(1) @data ; dropped: erase
  store atomic i32 1, ptr addrspace(1) @flag release, align 4
  store i32 4, ptr addrspace(1) @data ; dropped: erase
  fence acq_rel
  store i32 5, ptr addrspace(1) @data ; refuted: erase
  %again = load atomic i32, ptr addrspace(1) @flag acquire, align 4
  ret void
}

define i32 @own_bytes(ptr %p, ptr %q) {
  store i32 1, ptr %p ; refuted: erase
  %old = atomicrmw add ptr %q, i32 1 monotonic
  store i32 2, ptr %p
  ret i32 %old
}

define void @events_stay(ptr %p) {
  store volatile i32 1, ptr %p ; refuted: erase
  store volatile i32 2, ptr %p ; refuted: store i32 2, ptr %p
  %unused = load volatile i32, ptr %p ; refuted: erase
  %a = atomicrmw add ptr %p, i32 1 seq_cst ; refuted: %a = atomicrmw add ptr %p, i32 1 monotonic
  %b = atomicrmw add ptr %p, i32 1 release ; refuted: %b = atomicrmw add ptr %p, i32 1 syncscope("block") release
  ret void
}

define i32 @reload_after_acquire() {
  %before = load i32, ptr addrspace(1) @data
  %seen = load atomic i32, ptr addrspace(1) @flag acquire, align 4
  %after = load i32, ptr addrspace(1) @data ; dropped: use %before
  ret i32 %after
}
