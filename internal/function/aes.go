package function

import (
	"bytes"
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/types"
)

func ciphers() []Scalar {
	return append(
		fallible("aes_decrypt", "Undoes `aes_encrypt`, given the key and perhaps the mode, padding and associated data.",
			Example{"aes_decrypt(aes_encrypt('plan b', 'sixteen byte key'), 'sixteen byte key')", "plan b"},
			takesAtLeast(2, types.Binary, types.Binary, types.Binary, types.String, types.String, types.Binary), aesKernel(4, (*aesCipher).decrypt)).
			withTry(Example{"try_aes_decrypt('plan b', 'sixteen byte key')", "NULL"}),
		fallible("aes_encrypt", "Encrypts with a key of 16, 24 or 32 bytes, and perhaps a mode (GCM, CBC or ECB), padding, initialization vector and associated data.",
			Example{"length(aes_encrypt('plan b', 'sixteen byte key', 'CBC'))", "32"},
			takesAtLeast(2, types.Binary, types.Binary, types.Binary, types.String, types.String, types.Binary, types.Binary), aesKernel(5, (*aesCipher).encrypt)))
}

type aesKey struct {
	block cipher.Block
	gcm   cipher.AEAD
}

// aesCipher is a key with the other arguments of a row.
type aesCipher struct {
	aesKey
	mode           string
	iv, associated []byte
}

var aesVectorSizes = map[string]int{"GCM": 12, "CBC": aes.BlockSize, "ECB": 0}

func aesKernel(associatedArg int, apply func(a *aesCipher, dst, text []byte) ([]byte, error)) kernelMaker {
	return perKernel(func(Site) kernelMaker {
		keys := memo[aesKey]{compile: func(text string) (key aesKey, err error) {
			if key.block, err = aes.NewCipher([]byte(text)); err == nil {
				key.gcm, err = cipher.NewGCM(key.block)
			}
			return key, err
		}}
		var a aesCipher
		return givingText(func(c *cell, dst []byte) []byte {
			var err error
			if a.aesKey, err = keys.get(c.text(1)); err != nil {
				c.reject("INVALID_PARAMETER_VALUE.AES_KEY_LENGTH", "The key of `%s` must have 16, 24 or 32 bytes, but has %d.", c.Name, len(c.text(1)))
			} else if a.configure(c, associatedArg) {
				if dst, err = apply(&a, dst, c.text(0)); err != nil {
					c.reject("INVALID_PARAMETER_VALUE.AES_CRYPTO_ERROR", "`%s` failed: %v.", c.Name, err)
				}
			}
			return dst
		})
	})
}

func (a *aesCipher) configure(c *cell, associatedArg int) bool {
	a.mode, a.iv, a.associated = strings.ToUpper(asString(c.textOr(2, "GCM"))), nil, c.textOr(associatedArg, "")
	if associatedArg > 4 {
		a.iv = c.textOr(4, "")
	}
	padding, usual := strings.ToUpper(asString(c.textOr(3, "DEFAULT"))), "PKCS"
	if a.mode == "GCM" {
		usual = "NONE"
	}
	switch size, known := aesVectorSizes[a.mode]; {
	case !known || padding != "DEFAULT" && padding != usual:
		c.reject("UNSUPPORTED_FEATURE.AES_MODE", "AES has no mode %s with the padding %s.", a.mode, padding)
	case len(a.iv) > 0 && size == 0:
		c.reject("UNSUPPORTED_FEATURE.AES_MODE_IV", "The mode %s takes no initialization vector.", a.mode)
	case len(a.iv) > 0 && len(a.iv) != size:
		c.reject("INVALID_PARAMETER_VALUE.AES_IV_LENGTH", "The mode %s takes an initialization vector of %d bytes, not %d.", a.mode, size, len(a.iv))
	case len(a.associated) > 0 && a.mode != "GCM":
		c.reject("UNSUPPORTED_FEATURE.AES_MODE_AAD", "The mode %s takes no associated data.", a.mode)
	default:
		return true
	}
	return false
}

// encrypt writes the initialization vector, and then the ciphertext, to an empty buffer.
func (a *aesCipher) encrypt(dst, text []byte) ([]byte, error) {
	size := aesVectorSizes[a.mode]
	if dst = append(dst, a.iv...); len(dst) < size {
		dst = slices.Grow(dst, size)[:size]
		_, _ = rand.Read(dst) // It never fails.
	}
	if a.mode == "GCM" {
		return a.gcm.Seal(dst, dst, text, a.associated), nil
	}
	padding := aes.BlockSize - len(text)%aes.BlockSize
	dst = append(dst, text...)
	for range padding {
		dst = append(dst, byte(padding))
	}
	if a.mode == "CBC" {
		cipher.NewCBCEncrypter(a.block, dst[:size]).CryptBlocks(dst[size:], dst[size:])
		return dst, nil
	}
	for block := range slices.Chunk(dst, aes.BlockSize) {
		a.block.Encrypt(block, block)
	}
	return dst, nil
}

var errCiphertext = errors.New("the value was not encrypted with this key and mode")

func (a *aesCipher) decrypt(dst, text []byte) ([]byte, error) {
	size := aesVectorSizes[a.mode]
	if len(text) < size {
		return dst, errCiphertext
	}
	iv, text := text[:size], text[size:]
	if a.mode == "GCM" {
		plain, err := a.gcm.Open(dst, iv, text, a.associated)
		if err != nil {
			err = errCiphertext
		}
		return plain, err
	}
	if len(text)%aes.BlockSize != 0 {
		return dst, errCiphertext
	}
	if dst = append(dst, text...); a.mode == "CBC" {
		cipher.NewCBCDecrypter(a.block, iv).CryptBlocks(dst, dst)
	} else {
		for block := range slices.Chunk(dst, aes.BlockSize) {
			a.block.Decrypt(block, block)
		}
	}
	if len(dst) == 0 {
		return dst, nil
	}
	last := dst[len(dst)-1:]
	padding := cmp.Or(int(last[0]), aes.BlockSize+1)
	if padding > aes.BlockSize || bytes.Count(dst[len(dst)-padding:], last) != padding {
		return dst, errCiphertext
	}
	return dst[:len(dst)-padding], nil
}
