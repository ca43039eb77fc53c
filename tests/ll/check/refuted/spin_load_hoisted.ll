; run: check
; verdict: refuted
; The source sees the flag change, and the target never does.
; check: the target loops for ever
; check: others write flag
define void @src(ptr addrspace(1) %flag) {
entry:
  br label %wait
wait:
  %v = load atomic i32, ptr addrspace(1) %flag monotonic, align 4
  %unset = icmp eq i32 %v, 0
  br i1 %unset, label %wait, label %done
done:
  ret void
}
define void @tgt(ptr addrspace(1) %flag) {
entry:
  %v = load atomic i32, ptr addrspace(1) %flag monotonic, align 4
  %unset = icmp eq i32 %v, 0
  br label %wait
wait:
  br i1 %unset, label %wait, label %done
done:
  ret void
}
