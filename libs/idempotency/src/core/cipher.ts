import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import { IdempotencySetupError } from './errors';

/** The first byte of encrypted content. No plain format starts with it. */
const ENCRYPTED = 0xe1;
const ALGORITHM = 'aes-256-gcm';
const KEY_BYTES = 32;

// The stored format: marker, key id, nonce, tag, ciphertext.
const NONCE_AT = 5;
const TAG_AT = 17;
const CIPHERTEXT_AT = 33;

/** Names the place of stored content, such as `['answer', scope, key]`. */
export type Place = readonly (string | number)[];

/** The content was encrypted with a key that this instance lacks. Another instance may have it. */
export class UnknownKeyError extends Error {
  override readonly name = 'UnknownKeyError';

  constructor() {
    super('It was encrypted with a key that the option "encryption" does not list.');
  }
}

/** Encrypts stored content if the application has keys, bound to its place so that it cannot be moved. */
export class Cipher {
  private readonly keys: { id: Buffer; secret: Buffer }[];

  constructor(keys: readonly (string | Buffer)[]) {
    this.keys = keys.map((key, index) => {
      const secret = typeof key === 'string' ? Buffer.from(key, 'base64') : key;
      if (!Buffer.isBuffer(secret) || secret.length !== KEY_BYTES) {
        throw new IdempotencySetupError(
          `Key ${index + 1} in the option "encryption" must be ${KEY_BYTES} bytes, as a buffer or in base64. Make one with: openssl rand -base64 32`,
        );
      }
      return { id: hash('sha256', secret, 'buffer').subarray(0, NONCE_AT - 1), secret };
    });
  }

  /** The bytes to store for `content`, whose first byte must name its format. */
  seal(content: Buffer, place: Place): Buffer {
    if (this.keys.length === 0) return content;
    const [{ id, secret }] = this.keys;
    const nonce = randomBytes(TAG_AT - NONCE_AT);
    const cipher = createCipheriv(ALGORITHM, secret, nonce).setAAD(label(place));
    const ciphertext = [cipher.update(content), cipher.final()];
    return Buffer.concat([Buffer.of(ENCRYPTED), id, nonce, cipher.getAuthTag(), ...ciphertext]);
  }

  /** The content of stored bytes, encrypted or not. Throws if it cannot be decrypted. */
  open(stored: Buffer, place: Place): Buffer {
    if (stored[0] !== ENCRYPTED) return stored;
    const key = this.keys.find(({ id }) => id.equals(stored.subarray(1, NONCE_AT)));
    if (!key) throw new UnknownKeyError();
    const decipher = createDecipheriv(ALGORITHM, key.secret, stored.subarray(NONCE_AT, TAG_AT), {
      authTagLength: CIPHERTEXT_AT - TAG_AT,
    });
    decipher.setAAD(label(place)).setAuthTag(stored.subarray(TAG_AT, CIPHERTEXT_AT));
    return Buffer.concat([decipher.update(stored.subarray(CIPHERTEXT_AT)), decipher.final()]);
  }
}

function label(place: Place): Buffer {
  return Buffer.from(JSON.stringify(place));
}
