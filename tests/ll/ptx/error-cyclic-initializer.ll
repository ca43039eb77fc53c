; run: opt --passes= --emit=ptx
; PTX cannot declare a variable ahead of its definition.
; error: an initializer that leads back to its own variable
@a = addrspace(1) global ptr addrspace(1) @b
@b = addrspace(1) global ptr addrspace(1) @a
