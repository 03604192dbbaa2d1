import { Controller } from '@nestjs/common';
import { ModulesContainer } from '@nestjs/core';
import {
  ClientProxyFactory,
  EventPattern,
  MessagePattern,
  type Server,
  ServerKafka,
  ServerRMQ,
  Transport,
} from '@nestjs/microservices';
import { Test } from '@nestjs/testing';
import { lastValueFrom } from 'rxjs';
import {
  handlersOf,
  hookServers,
  kafkaSettingsOf,
  listenerOf,
  rabbitMqSettingsOf,
  replaceHandlers,
  type ServerHooks,
} from '../../libs/idempotency/src/nest/messages/internals';
import { freePort } from '../support/free-port';
import { until } from '../support/until';

const runs: string[] = [];

@Controller()
class Listeners {
  @EventPattern('paid') mail() {
    runs.push('mail');
  }
  @EventPattern('paid') ship() {
    runs.push('ship');
  }
  @MessagePattern([{ cmd: 'pay' }, 'refund']) pay() {
    return 'reply';
  }
}
const { mail, ship, pay } = Listeners.prototype as any;

/** Runs `use` between the start and the end of a hooked TCP server. */
async function serve(
  hooksFor: (server: Server) => Partial<ServerHooks>,
  use?: (client: ReturnType<typeof ClientProxyFactory.create>) => Promise<unknown>,
) {
  await using stack = new AsyncDisposableStack();
  const module = await Test.createTestingModule({ controllers: [Listeners] }).compile();
  const none = { beforeListen() {}, beforeEvent() {}, beforeClose() {} };
  hookServers(module.get(ModulesContainer), (server) => ({ ...none, ...hooksFor(server) }));
  const tcp: any = {
    transport: Transport.TCP,
    options: { host: '127.0.0.1', port: await freePort() },
  };
  const app = stack.adopt(module.createNestMicroservice(tcp), (it) => it.close());
  await app.listen();
  await use?.(stack.adopt(ClientProxyFactory.create(tcp), (it) => it.close()));
}

describe('the private parts of @nestjs/microservices', () => {
  it('listenerOf: the metadata of @EventPattern and @MessagePattern', () => {
    expect(listenerOf(mail)).toMatchObject({ patterns: ['"paid"'], isEvent: true, extras: {} });
    expect(listenerOf(pay)).toMatchObject({
      patterns: ['{"cmd":"pay"}', '"refund"'],
      isEvent: false,
    });
  });

  it('hookServers: the registry of servers, and their listen, handleEvent and close', async () => {
    const calls = new Set<string>();
    const hooks = {
      beforeListen: () => calls.add('listen'),
      beforeEvent: (context: any) => calls.add(`event ${context.getPattern()}`),
      beforeClose: () => calls.add('close'),
    };
    await serve(
      () => hooks,
      async (client) => {
        await lastValueFrom(client.emit('refund', {}));
        await lastValueFrom(client.send({ cmd: 'pay' }, {}));
      },
    );
    expect([...calls]).toEqual(['listen', 'event refund', 'close']);
  });

  it("handlersOf: the chain of a pattern's handlers, each with its method's extras", async () => {
    let extras: unknown[] = [];
    await serve((server) => ({
      beforeListen: () =>
        void (extras = handlersOf(server)
          .get('paid')!
          .map((it) => it.extras)),
    }));
    expect(extras).toHaveLength(2);
    expect(extras[0]).toBe(listenerOf(mail)!.extras);
    expect(extras[1]).toBe(listenerOf(ship)!.extras);
  });

  it('replaceHandlers: the map that a server dispatches from, and unchained handlers', async () => {
    await serve(
      (server) => ({
        beforeListen() {
          const [first] = handlersOf(server).get('paid')!;
          replaceHandlers(server, 'paid', async (data, context) => {
            await first(data, context);
            runs.push('replaced');
          });
        },
      }),
      async (client) => {
        await lastValueFrom(client.emit('paid', {}));
        await until(() => runs.length >= 2, 5000);
      },
    );
    expect(runs.sort()).toEqual(['mail', 'replaced']);
  });

  it("rabbitMqSettingsOf: a server's noAck, queue and queueOptions", () => {
    const given = { noAck: false, queue: 'payments', queueOptions: { durable: true } };
    expect(rabbitMqSettingsOf(new ServerRMQ(given))).toEqual(given);
    expect(rabbitMqSettingsOf(new ServerRMQ({})).noAck).toBe(true);
  });

  it("kafkaSettingsOf: a server's options", () => {
    const given = { subscribe: { fromBeginning: true } };
    expect(kafkaSettingsOf(new ServerKafka(given))).toEqual(given);
  });
});
