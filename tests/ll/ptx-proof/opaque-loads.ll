; run: opt --passes= --emit=ptx
; A load that is matched by its text does not read what its registers held, so they are not carried round the loop.
; check: ld.relaxed.gpu.v2.u32
; check: ld.relaxed.gpu.v2.u32
define i32 @poll(ptr %tile) {
entry:
  %first = call { i32, i32 } asm sideeffect "ld.relaxed.gpu.v2.u32 {$0, $1}, [$2];", "=r,=r,l,~{memory}"(ptr %tile)
  br label %loop
loop:
  %seen = phi { i32, i32 } [ %first, %entry ], [ %next, %again ]
  %status = extractvalue { i32, i32 } %seen, 0
  %is_early = icmp eq i32 %status, 99
  br i1 %is_early, label %again, label %exit
again:
  %next = call { i32, i32 } asm sideeffect "ld.relaxed.gpu.v2.u32 {$0, $1}, [$2];", "=r,=r,l,~{memory}"(ptr %tile)
  br label %loop
exit:
  %value = extractvalue { i32, i32 } %seen, 1
  ret i32 %value
}
