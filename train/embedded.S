/* The shipped model, aligned so that GVariant reads it in place. */
        .section .rodata.embedded_model, "a"
        .balign 8
        .globl embedded_model, embedded_model_end
        .hidden embedded_model, embedded_model_end
embedded_model:
        .incbin "train/default.model"
embedded_model_end:
        .section .note.GNU-stack, "", @progbits
