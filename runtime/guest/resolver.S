/* Ways into C that keep every general register, since some calling conventions use or preserve them
 * all. The C functions leave the vector and floating-point state alone. */

/* Calls the function with the 32 bits at `argument`, and stores its result at `result`, if any. */
.macro	call_keeping_registers function, argument, result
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
	mov	\argument, %edi
	call	\function@PLT
	.ifnb	\result
	mov	%rax, \result
	.endif
	lea	-72(%rbp), %rsp
	.irp	register, r11, r10, r9, r8, rcx, rdx, rsi, rdi, rax
	pop	%\register
	.endr
	pop	%rbp
	.cfi_def_cfa %rsp, 16
	.cfi_restore %rbp
.endm

/* The stack holds the function's ordinal and then the return address. */
	.text
	.globl	guest_resolver
	.type	guest_resolver, @function
guest_resolver:
	.cfi_startproc
	call_keeping_registers guest_resolve, 8(%rbp), 8(%rbp)
	/* Jumping, not returning, keeps the CPU's return predictor in step. Signals spare the red zone. */
	add	$8, %rsp
	.cfi_def_cfa_offset 8
	jmp	*-8(%rsp)
	.cfi_endproc
	.size	guest_resolver, . - guest_resolver

/* The stack holds the return address and then the account. */
	.globl	guest_charge_pushed
	.type	guest_charge_pushed, @function
guest_charge_pushed:
	.cfi_startproc
	.cfi_offset %rip, -16
	call_keeping_registers guest_charge, 16(%rbp)
	ret	$8
	.cfi_endproc
	.size	guest_charge_pushed, . - guest_charge_pushed

	.section .note.GNU-stack, "", @progbits
