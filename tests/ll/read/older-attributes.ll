; run: opt --passes=
; The older attributes of a function meet in one `memory(...)`. Those of a parameter stay.
; check: declare void @a(ptr readonly captures(none)) #0
; check: attributes #0 = { nounwind memory(argmem: read) }
; check: attributes #1 = { memory(none) }
; check: attributes #2 = { memory(argmem: write, inaccessiblemem: write) }
; check: attributes #3 = { memory(inaccessiblemem: readwrite) }
declare void @a(i8* readonly nocapture) #7
declare void @b() readnone
declare void @c() writeonly inaccessiblemem_or_argmemonly
declare void @d() inaccessiblememonly

attributes #7 = { argmemonly nounwind readonly }
