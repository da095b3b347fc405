/* tls.h: a thread's copies of the program's thread-local variables are one block, made on first use
 * without malloc and kept until the thread's other destructors have run. */
#pragma once

#include "runtime/guest/image.h"

#define TLS_BLOCK_FUNCTION "jitune.tls_block"

void tls_start(const tls_layout *layout);

/* Compiled code calls this by the name above. */
uint8_t *tls_block(void);
