import { pickedFingerprint, requestFingerprint } from './request';

const request = { method: 'POST', originalUrl: '/payments', headers: {} };
const bytes = Buffer.from('abc');
const file = { fieldname: 'file', originalname: 'a.pdf', mimetype: 'application/pdf' };
const part = { filename: 'a.pdf', mimetype: 'application/pdf', toBuffer: async () => bytes };

// Every stored key holds one: a change would answer each retry across a deploy with 422.
// Each is the SHA-256 of the text above it, where ABC stands for that of "abc" in hex.
describe('the pinned fingerprint', () => {
  it.each([
    // ["POST","/payments","",null]
    ['no body', {}, '13cdc33821577a634737360b504a6f3da13861ab4b7f5c7805e8bdd72060e0b5'],
    // ["POST","/payments","a=x+y&b=2",{"amount":1200,"currency":"eur"}]
    [
      'a query and a body',
      { originalUrl: '/payments?b=2&a=x%20y', body: { currency: 'eur', amount: 1200 } },
      'c855ddf998ffa02780c8fa99e4e1416ab64a0dac64edf6d11f62380aba9a7da3',
    ],
    // ["POST","/payments","?b=%E4&a=1",null]
    [
      'a query that is no UTF-8',
      { originalUrl: '/payments?b=%E4&a=1' },
      '8951155ae8a54ec0b77d20c6bd8dee4d976441ee02d0f94d1919da2fee256226',
    ],
    // ["POST","/payments","",{"note":"May"},[["file","a.pdf","application/pdf","ABC"]]]
    [
      'an upload on Express',
      { body: { note: 'May' }, file: { ...file, buffer: bytes } },
      '4d2f6ad43fbb40d840d2416207c6077974af499972a34d66a3cc0fc296d9aeba',
    ],
    // ["POST","/payments","",{"file":[["a.pdf","application/pdf",<ABC>]],"note":["May"]}]
    [
      'an upload on Fastify',
      { body: { note: 'May', file: part }, isMultipart: () => true },
      'f18390d7eecca81be1c048748bdc84bb21e336e69e184b988552e954404a6c71',
    ],
  ])('of %s', async (_, differences, hex) => {
    expect((await requestFingerprint({ ...request, ...differences })).toString('hex')).toBe(hex);
  });

  // ["POST","/payments",{"picked":1200}]
  it('of what the application picks', () => {
    expect(pickedFingerprint(request, 1200).toString('hex')).toBe(
      '768a941d3188b0635b9d693cbac3e8f5d9d722ab623deed291a905b194464925',
    );
  });
});
