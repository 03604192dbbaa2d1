import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import { SandboxControl } from '../../apps/sandbox/src/control/sandbox-control';
import type { Fault } from '../../apps/sandbox/src/faults/fault';
import { CHROMIUM, launchBrowser } from '../support/browser';
import { ServerProcess } from '../support/server-process';
import { until } from '../support/until';

const SWITCHES = [
  'Lose the response',
  'Slow the gateway',
  'Decline the card',
  'Tap twice',
  'Open a second tab',
  'Change the amount',
  'Send the webhook twice',
  'Kill the server',
];
const CHECKING = 'Your payment is being checked';

jest.setTimeout(120_000);

(CHROMIUM ? describe : describe.skip)('the checkout page, as npm start serves it', () => {
  let folder: string;
  let demo: ServerProcess;
  let sandbox: SandboxControl;
  let browser: Browser;
  let context: BrowserContext;
  let page: Page;
  /** Every message that the customer was shown, in any tab. */
  let shown: string[];
  let mishaps: string[];

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'payonce-page-'));
    const env = { DATA_DIRECTORY: folder, DATABASE_URL: '', KAFKA_BROKERS: '', RABBITMQ_URL: '' };
    demo = await ServerProcess.start('apps/payments/src/demo', env);
    const [, url] = await until(() => /curl '(\S+)\/sandbox/.exec(demo.output));
    sandbox = new SandboxControl(url);
    browser = await launchBrowser();
  });

  afterAll(async () => {
    await browser?.close();
    await demo?.kill('SIGTERM');
    rmSync(folder, { recursive: true });
  });

  beforeEach(async () => {
    [shown, mishaps] = [[], []];
    context = await browser.newContext({ viewport: { width: 1280, height: 900 } });
    context.setDefaultTimeout(60_000);
    context.on('weberror', (event) => mishaps.push(event.error().message));
    context.on('request', (request) => {
      if (!request.url().startsWith(demo.url)) mishaps.push(`It asked for ${request.url()}`);
    });
    await context.exposeFunction('noteShown', (title: string) => shown.push(title));
    await context.addInitScript(`addEventListener('DOMContentLoaded', () => {
      const title = document.getElementById('status-title');
      if (title) new MutationObserver(() => noteShown(title.textContent)).observe(title, { childList: true });
    })`);
    page = await context.newPage();
    await page.goto(demo.url);
    await says('Ready');
  });

  afterEach(async () => {
    await context.close();
    expect(mishaps).toEqual([]);
  });

  const orderId = () => new URL(page.url()).searchParams.get('order')!;
  const says = (title: string, tab = page) =>
    tab.locator('#status').getByText(title, { exact: true }).waitFor();
  const lists = (lane: string, text: string | RegExp, times = 1) =>
    page
      .locator(`#${lane} li`, { hasText: text })
      .nth(times - 1)
      .waitFor();
  const attempts = () => page.locator('#attempts li').allInnerTexts();
  const distinct = async (what: string) =>
    new Set((await attempts()).join().match(new RegExp(`${what}\\s[\\da-f]{8}`, 'g'))).size;
  const deaths = () => demo.output.split('The service has died').length - 1;

  async function pay(...switches: string[]) {
    for (const name of switches) await page.getByRole('switch', { name }).check();
    await page.getByRole('button', { name: 'Pay $49.00' }).click();
  }

  /** Adds faults to those of the next payment. Setting the switches disarms any from before. */
  function alsoArm(...kinds: Fault['kind'][]) {
    return page.route('**/switches', async (route) => {
      const response = await route.fetch();
      await sandbox.arm(...kinds.map((kind) => ({ kind, match: orderId() })));
      await route.fulfill({ response });
    });
  }

  async function expectOneCharge() {
    await says('Paid');
    await until(async () => (await page.locator('#credit-count').innerText()) !== '0');
    await until(async () => (await sandbox.webhooks()).undelivered === 0);
    await until(() => page.evaluate(`!Object.keys(localStorage).join().includes(':intent:')`));
    const charges = await sandbox.ledger({ orderId: orderId(), status: 'succeeded' });
    expect(charges).toMatchObject([{ type: 'charge', amount: 4900 }]);
    expect(await page.locator('#charge-count, #credit-count').allInnerTexts()).toEqual(['1', '1']);
    await lists('gateway', charges[0].id.slice(0, 11));
  }

  function expectNoWordOfFailure() {
    expect(['Ready', 'Paying…', CHECKING, 'Paid']).toEqual(expect.arrayContaining(shown));
  }

  it('pays by keyboard, and shows the phases in order', async () => {
    await page.getByRole('button').focus();
    await page.keyboard.press('Enter');
    await expectOneCharge();
    await lists('phases', 'Answer saved');
    expect((await page.locator('#phases').innerText()).replaceAll('\n', ' ')).toMatch(
      /Key claimed.*payment_created.*charge: sent.*charge: answered.*payment_settled.*Answer saved/,
    );
    await page.keyboard.press('Enter');
    expect(await attempts()).toEqual([expect.stringContaining('201 Paid')]);
  });

  it('says that the payment is being checked when the response is lost', async () => {
    await pay('Lose the response');
    await expectOneCharge();
    await lists('attempts', '503 Outcome unknown');
    expect(shown).toContain(CHECKING);
    expectNoWordOfFailure();
  });

  it('retries under one key when the gateway is slow', async () => {
    await pay('Slow the gateway');
    await expectOneCharge();
    await lists('attempts', 'Timed out');
    await lists('attempts', '201 Paid, replayed');
    expect(await distinct('key')).toBe(1);
    expectNoWordOfFailure();
  });

  it('charges nothing on a decline, and then takes another card under a new key', async () => {
    await pay('Decline the card');
    await says('The card was declined');
    expect(await sandbox.ledger({ orderId: orderId() })).toMatchObject([{ status: 'declined' }]);
    await page.getByRole('combobox', { name: 'Card' }).selectOption('pm_card_mastercard');
    await pay();
    await expectOneCharge();
    expect(await distinct('key')).toBe(2);
  });

  it('charges once for two taps', async () => {
    await pay('Tap twice');
    await expectOneCharge();
    await lists('attempts', '201 Paid, replayed');
    expect([await distinct('key'), await distinct('payment')]).toEqual([1, 1]);
    expectNoWordOfFailure();
  });

  it('gives a second tab, with a key of its own, the first payment', async () => {
    const [second] = await Promise.all([context.waitForEvent('page'), pay('Open a second tab')]);
    await says('Paid', second);
    await expectOneCharge();
    await lists('attempts', /20[12].*Second tab/);
    expect([await distinct('key'), await distinct('payment')]).toEqual([2, 1]);
    expectNoWordOfFailure();
  });

  it('tells both tabs when the payment that they share is declined', async () => {
    await alsoArm('slow');
    await context.route('**/payments', (route) => {
      const postData = { ...route.request().postDataJSON(), card: 'pm_card_chargeDeclined' };
      return route.continue({ postData });
    });
    const [second] = await Promise.all([context.waitForEvent('page'), pay('Open a second tab')]);
    await lists('attempts', '202 Already being paid');
    await sandbox.release(orderId());
    await Promise.all([page, second].map((tab) => says('The card was declined', tab)));
    expect(shown).not.toContain('Paid');
    expect(await sandbox.ledger({ orderId: orderId() })).toMatchObject([{ status: 'declined' }]);
  });

  it('refuses the same key with another amount', async () => {
    await pay('Change the amount');
    await lists('attempts', '422 Key reused');
    await expectOneCharge();
    expectNoWordOfFailure();
  });

  it('credits the wallet once when the webhook comes twice', async () => {
    await pay('Send the webhook twice');
    await lists('gateway', 'Webhook delivered', 2);
    await expectOneCharge();
  });

  it('recovers when the server is killed after the charge', async () => {
    const before = deaths();
    await pay('Kill the server');
    await page.getByText('The server is down').waitFor();
    await expectOneCharge();
    await lists('attempts', 'No answer');
    await lists('phases', 'Server down');
    await lists('phases', 'Taken over');
    expect(deaths()).toBe(before + 1);
    expect(shown).toContain(CHECKING);
    expectNoWordOfFailure();
  });

  it('carries on under the same key after a reload in mid-payment', async () => {
    const match = orderId();
    await alsoArm('late_response', 'webhook_late');
    await pay();
    await until(async () => (await sandbox.ledger({ orderId: match })).length);
    await page.reload();
    await says(CHECKING);
    await lists('attempts', 'After a reload');
    await sandbox.release(match);
    await expectOneCharge();
    expect(await distinct('key')).toBe(1);
    expectNoWordOfFailure();
  });

  it.each(SWITCHES)('charges at most once with "%s" and a reload at once', async (name) => {
    const before = deaths();
    await Promise.all([page.waitForRequest('**/payments'), pay(name)]);
    // A reload while the server is down meets the browser's own error page.
    await until(() => page.reload().catch(() => false));
    if (name === 'Decline the card') {
      await says('The card was declined');
      expect(await sandbox.ledger({ orderId: orderId() })).toMatchObject([{ status: 'declined' }]);
    } else {
      await expectOneCharge();
      expectNoWordOfFailure();
    }
    expect(deaths()).toBe(before + Number(name === 'Kill the server'));
  });

  it('charges once with every switch but the decline', async () => {
    await pay(...SWITCHES.filter((name) => name !== 'Decline the card'));
    await expectOneCharge();
    expectNoWordOfFailure();
  });

  it('shows what is in the address as text', async () => {
    await page.goto(`${demo.url}/?order=${encodeURIComponent('<img src=x onerror=alert(1)>')}`);
    await says('This order cannot be shown');
    expect(await page.locator('main img').count()).toBe(0);
  });

  it("shows the server's messages as text", async () => {
    const message = '<b>Refused</b>';
    await page.route('**/payments', (route) => route.fulfill({ status: 400, json: { message } }));
    await pay();
    await says(message);
  });

  it.each([
    ['a desktop', 1280, 'light'],
    ['a phone', 320, 'dark'],
  ] as const)('is accessible and fits on %s', async (_, width, colorScheme) => {
    await page.setViewportSize({ width, height: 700 });
    await page.emulateMedia({ colorScheme });
    await page.evaluate(readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8'));
    const audit = async () => {
      const violations = await page.evaluate<any[]>('axe.run().then((all) => all.violations)');
      expect(violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([]);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(
        width,
      );
    };
    await audit();
    await pay('Decline the card');
    await says('The card was declined');
    const { y, height } = (await page.locator('#status').boundingBox())!;
    expect(y + height).toBeLessThanOrEqual(700);
    await audit();
    await pay('Lose the response', 'Change the amount');
    await expectOneCharge();
    await audit();
  });
});
