# shellcheck shell=bash
# Mbed TLS: ciphers and digests, with long unrolled rounds and look-ups in global tables.
src=$(package mbedtls)
# With MBEDTLS_HAVE_ASM left out, everything is plain C.
printf '#define MBEDTLS_%s_C\n' AES GCM CIPHER CHACHA20 POLY1305 CHACHAPOLY SHA1 SHA256 SHA512 >parts/chosen.h
echo '#define MBEDTLS_CIPHER_MODE_CBC' >>parts/chosen.h
compile -DMBEDTLS_CONFIG_FILE='"chosen.h"' -Iparts -I"$src/include" -- \
  "$src"/library/{aes,gcm,cipher,cipher_wrap,chacha20,poly1305,chachapoly,sha1,sha256,sha512}.c \
  "$src"/library/{constant_time,platform_util}.c "$(driver mbedtls.c)"
size small 50
size medium 500
size large 5000
