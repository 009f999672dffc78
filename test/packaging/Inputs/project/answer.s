	.section .note.GNU-stack, "", %progbits
	.section .rodata
	.globl answer
	.balign 4
answer:
	.long 42
