; A declaration gets no body.

declare void @absent()

define void @absent.tgt() {
entry:
  ret void
}

; case: absent is unproved by replace
; case: absent is unproved by turns
; case: absent is unproved by copy
; case: absent is unproved by inline
