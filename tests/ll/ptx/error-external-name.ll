; run: opt --passes= --emit=ptx
; Other modules and the host know this name, so it cannot be changed as a local one is.
; error: rename "a.b", or make it `internal`
@a.b = addrspace(1) global i32 0
