/* The stack holds the function's ordinal and then the return address. Every general register is
 * kept, since some calling conventions use or preserve them all; guest_resolve leaves the vector
 * and floating-point state alone. */
	.text
	.globl	guest_resolver
	.type	guest_resolver, @function
guest_resolver:
	.cfi_startproc
	.cfi_def_cfa_offset 16
	push	%rbp
	.cfi_def_cfa_offset 24
	.cfi_offset %rbp, -24
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	.irp	register, rax, rdi, rsi, rdx, rcx, r8, r9, r10, r11
	push	%\register
	.endr
	and	$-16, %rsp
	mov	8(%rbp), %edi
	call	guest_resolve@PLT
	mov	%rax, 8(%rbp)
	lea	-72(%rbp), %rsp
	.irp	register, r11, r10, r9, r8, rcx, rdx, rsi, rdi, rax
	pop	%\register
	.endr
	pop	%rbp
	.cfi_def_cfa %rsp, 16
	.cfi_restore %rbp
	/* Jumping, not returning, keeps the CPU's return predictor in step. Signals spare the red zone. */
	add	$8, %rsp
	.cfi_def_cfa_offset 8
	jmp	*-8(%rsp)
	.cfi_endproc
	.size	guest_resolver, . - guest_resolver

	.section .note.GNU-stack, "", @progbits
