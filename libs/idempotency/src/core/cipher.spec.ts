import fc from 'fast-check';
import { Cipher } from './cipher';

const KEY = Buffer.alloc(32, 7);
const PLACE = ['answer', 'account', 'key-0001'];
const cipher = new Cipher([KEY]);

// Made with WebCrypto: marker, key id, nonce, tag, ciphertext.
const VECTOR = Buffer.from(
  'e1' +
    '4bb06f8e' +
    '010101010101010101010101' +
    '7302217606f335e6a12ba80bcf2424ae' +
    '7791e8def4',
  'hex',
);

describe('Cipher', () => {
  it('opens the pinned vector, with its key as bytes or in base64', () => {
    expect(cipher.open(VECTOR, PLACE).toString()).toBe('\x01paid');
    expect(new Cipher([KEY.toString('base64')]).open(VECTOR, PLACE).toString()).toBe('\x01paid');
  });

  it('gives back what it sealed, and never seals it the same way twice', () => {
    const property = fc.property(fc.uint8Array(), fc.array(fc.string()), (bytes, place) => {
      const content = Buffer.from(bytes);
      const sealed = cipher.seal(content, place);
      expect(cipher.open(sealed, place)).toEqual(content);
      expect(cipher.seal(content, place)).not.toEqual(sealed);
    });
    fc.assert(property, { seed: 6 });
  });

  it('notices every changed bit after the marker, and every cut', () => {
    for (let index = 1; index < VECTOR.length; index++) {
      expect(() => cipher.open(VECTOR.subarray(0, index), PLACE)).toThrow();
      for (let bit = 0; bit < 8; bit++) {
        const changed = Buffer.from(VECTOR);
        changed[index] ^= 1 << bit;
        expect(() => cipher.open(changed, PLACE)).toThrow();
      }
    }
  });

  it('tells places apart whose parts run together alike', () => {
    expect(() => cipher.open(VECTOR, ['answer', 'accountkey', '-0001'])).toThrow();
  });

  it.each([[Buffer.alloc(16)], ['a passphrase'], ['ab'.repeat(32)], [undefined]])(
    'refuses the key %p',
    (key) => expect(() => new Cipher([KEY, key as any])).toThrow(/^Key 2 .* must be 32 bytes/),
  );
});
