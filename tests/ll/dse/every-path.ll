; run: opt --passes=dse
; One branch overwrites the store, another does so later, and the third is never taken.
; rewrites: overwritten
; check-not: store i32 1

define void @f(ptr %p, i32 %which) {
entry:
  store i32 1, ptr %p
  switch i32 %which, label %never [ i32 0, label %now
                                    i32 1, label %wait ]
now:
  store i32 2, ptr %p
  ret void
wait:
  br label %later
later:
  store i32 3, ptr %p
  ret void
never:
  unreachable
}
