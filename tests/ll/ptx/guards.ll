; run: opt --passes= --emit=ptx
; A guard replaces the branch round a block of one or two plain instructions.

; check: .entry store(
; check-not: bra
; check: @%p0 st.global.b32
; check-not: bra
; check: ret;
define ptx_kernel void @store(ptr addrspace(1) %p, i32 %i, i32 %n) {
entry:
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %arm, label %exit
arm:
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 1, ptr addrspace(1) %at
  br label %exit
exit:
  ret void
}

; A load that is skipped leaves the phi its other value.
; check: load(
; check-not: bra
; check: @!%p0 ld.b32
; check: ret;
define i32 @load(ptr %p, i32 %x) {
entry:
  %skips = icmp eq i32 %x, 7
  br i1 %skips, label %exit, label %arm
arm:
  %seen = load i32, ptr %p
  br label %exit
exit:
  %result = phi i32 [ 0, %entry ], [ %seen, %arm ]
  ret i32 %result
}

; A volatile access keeps its branch, and so does a block with two accesses.
; check: kept(
; check: bra $L2;
; check: bra $L4;
define void @kept(ptr %p, ptr %q, i1 %a, i1 %b) {
entry:
  br i1 %a, label %volatile, label %between
volatile:
  store volatile i32 1, ptr %p
  br label %between
between:
  br i1 %b, label %long, label %exit
long:
  store i32 1, ptr %p
  store i32 2, ptr %q
  br label %exit
exit:
  ret void
}

; So does arithmetic that writes a phi.
; check: sum(
; check: bra $L2;
define i32 @sum(ptr %p, i32 %x, i1 %a) {
entry:
  br i1 %a, label %arm, label %exit
arm:
  %seen = load i32, ptr %p
  %sum = add i32 %seen, %x
  br label %exit
exit:
  %result = phi i32 [ 0, %entry ], [ %sum, %arm ]
  ret i32 %result
}
