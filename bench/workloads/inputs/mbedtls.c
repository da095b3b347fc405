// Seals, opens and digests messages of many lengths. Usage: mbedtls ROUNDS
#include "driver.h"
#include "mbedtls/aes.h"
#include "mbedtls/cipher.h"
#include "mbedtls/sha1.h"
#include "mbedtls/sha256.h"
#include "mbedtls/sha512.h"

enum { LONGEST = 1 << 14, NONCE = 12, TAG = 16 };
static unsigned char message[LONGEST], sealed[LONGEST + TAG], key[64];

static void seal_and_open(mbedtls_cipher_type_t type, size_t size) {
  mbedtls_cipher_context_t cipher;
  size_t length;
  mbedtls_cipher_init(&cipher);
  if (mbedtls_cipher_setup(&cipher, mbedtls_cipher_info_from_type(type)) ||
      mbedtls_cipher_setkey(&cipher, key, 256, MBEDTLS_ENCRYPT) ||
      mbedtls_cipher_auth_encrypt_ext(&cipher, key + 32, NONCE, NULL, 0, message, size, sealed,
                                      sizeof sealed, &length, TAG) ||
      mbedtls_cipher_auth_decrypt_ext(&cipher, key + 32, NONCE, NULL, 0, sealed, length, message,
                                      LONGEST, &length, TAG))
    exit(1);
  mbedtls_cipher_free(&cipher);
  for (int i = 0; i < TAG; i++) key[i] ^= sealed[size + i];
}

// Replaces the message, so that no two rounds are alike.
static void scramble(size_t size) {
  mbedtls_aes_context aes;
  mbedtls_aes_init(&aes);
  if (mbedtls_aes_setkey_dec(&aes, key, 128) ||
      mbedtls_aes_crypt_cbc(&aes, MBEDTLS_AES_DECRYPT, size / 16 * 16, key + 48, sealed, message))
    exit(1);
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  for (int rounds = atoi(argv[1]); rounds--;) {
    for (int longest = 64; longest <= LONGEST; longest *= 2) {
      size_t size = longest - below(longest / 2);
      seal_and_open(MBEDTLS_CIPHER_AES_256_GCM, size);
      seal_and_open(MBEDTLS_CIPHER_CHACHA20_POLY1305, size);
      scramble(size);
      if (mbedtls_sha512_ret(message, size, key, 0) || mbedtls_sha256_ret(sealed, size, key, 0) ||
          mbedtls_sha1_ret(message, size, key + 32))
        return 1;
    }
    printf("%08x\n", fold(0, key, sizeof key));
  }
  return 0;
}
