; A load may go above a branch if each way has one like it.

declare void @event()

; case: both is proved by replace
define i8 @both(ptr %p, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = load i8, ptr %p, !range !0, !noundef !1
  ret i8 %x
b:
  %y = load i8, ptr %p, !range !0, !noundef !1
  ret i8 %y
}
define i8 @both.tgt(ptr %p, i1 %c) {
entry:
  %x = load i8, ptr %p, !range !0, !noundef !1
  br i1 %c, label %a, label %b
a:
  ret i8 %x
b:
  %y = load i8, ptr %p, !range !0, !noundef !1
  ret i8 %y
}

; case: one is unproved by replace
define i8 @one(ptr %p, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = load i8, ptr %p, !range !0, !noundef !1
  ret i8 %x
b:
  %y = add i8 1, 2
  ret i8 %y
}
define i8 @one.tgt(ptr %p, i1 %c) {
entry:
  %x = load i8, ptr %p, !range !0, !noundef !1
  br i1 %c, label %a, label %b
a:
  ret i8 %x
b:
  %y = add i8 1, 2
  ret i8 %y
}

; case: written is unproved by replace
; Before the store the byte may be out of range.
define i8 @written(ptr %p, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = load i8, ptr %p, !range !0, !noundef !1
  ret i8 %x
b:
  store i8 1, ptr %p
  %y = load i8, ptr %p, !range !0, !noundef !1
  ret i8 %y
}
define i8 @written.tgt(ptr %p, i1 %c) {
entry:
  %x = load i8, ptr %p, !range !0, !noundef !1
  br i1 %c, label %a, label %b
a:
  ret i8 %x
b:
  store i8 1, ptr %p
  %y = load i8, ptr %p, !range !0, !noundef !1
  ret i8 %y
}

; case: after_event is unproved by replace
; The call may never return.
define i8 @after_event(ptr %p, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = load i8, ptr %p, !range !0, !noundef !1
  ret i8 %x
b:
  call void @event() memory(none)
  %y = load i8, ptr %p, !range !0, !noundef !1
  ret i8 %y
}
define i8 @after_event.tgt(ptr %p, i1 %c) {
entry:
  %x = load i8, ptr %p, !range !0, !noundef !1
  br i1 %c, label %a, label %b
a:
  ret i8 %x
b:
  call void @event() memory(none)
  %y = load i8, ptr %p, !range !0, !noundef !1
  ret i8 %y
}

; case: less_promised is unproved by replace
define i8 @less_promised(ptr %p, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = load i8, ptr %p, !range !0, !noundef !1
  ret i8 %x
b:
  %y = load i8, ptr %p
  ret i8 %y
}
define i8 @less_promised.tgt(ptr %p, i1 %c) {
entry:
  %x = load i8, ptr %p, !range !0, !noundef !1
  br i1 %c, label %a, label %b
a:
  ret i8 %x
b:
  %y = load i8, ptr %p
  ret i8 %y
}

!0 = !{i8 0, i8 2}
!1 = !{}
