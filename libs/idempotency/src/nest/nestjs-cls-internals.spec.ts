import { Propagation, Transactional, TransactionHost } from '@nestjs-cls/transactional';
import { ClsServiceManager } from 'nestjs-cls';
import { outsideTransaction } from '../postgres/transactions';
import { isClsService, keepPropagation } from './nestjs-cls-internals';

jest.mock('../postgres/transactions', () => ({ outsideTransaction: jest.fn((work) => work()) }));

describe('the parts of nestjs-cls that are known by their shape', () => {
  const host = new TransactionHost<any>({
    getFallbackInstance: () => 'none',
    wrapWithTransaction: (_, work, set) => (set('transaction'), work()),
  } as any);
  keepPropagation(host);

  beforeEach(() => jest.clearAllMocks());

  it('ClsService has runWith, enterWith and isActive', () => {
    expect([ClsServiceManager.getClsService(), host].map(isClsService)).toEqual([true, false]);
  });

  it.each([
    [Propagation.RequiresNew, 'transaction', 1],
    [Propagation.NotSupported, 'none', 1],
    [Propagation.Required, 'transaction', 0],
    [Propagation.Nested, 'transaction', 0],
    [Propagation.Supports, 'none', 0],
    [Propagation.Never, 'none', 0],
  ])(
    '@Transactional(%s) passes that first to TransactionHost.withTransaction',
    async (propagation, tx, leaves) => {
      class Service {
        @Transactional(propagation)
        async work() {
          return host.tx;
        }
      }
      expect(await new Service().work()).toBe(tx);
      expect(outsideTransaction).toHaveBeenCalledTimes(leaves);
    },
  );

  it('TransactionHost.withoutTransaction can be wrapped', async () => {
    expect(await host.withoutTransaction(async () => host.tx)).toBe('none');
    expect(outsideTransaction).toHaveBeenCalledTimes(1);
  });
});
