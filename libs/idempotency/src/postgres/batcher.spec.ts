import { Batcher } from './batcher';

describe('a batch that may gather', () => {
  let crowded: boolean;
  let batches: number[][];
  let batcher: Batcher<number, number>;

  beforeEach(() => {
    jest.useFakeTimers();
    crowded = true;
    batches = [];
    batcher = new Batcher({
      run: (items) => (batches.push(items), Promise.resolve(items)),
      mayGather: () => crowded,
    });
  });
  afterEach(() => jest.useRealTimers());

  it('leaves as soon as the crowd is gone, with all that came meanwhile', async () => {
    void batcher.add(1);
    await jest.advanceTimersByTimeAsync(3);
    void batcher.add(2);
    expect(batches).toEqual([]);

    crowded = false;
    await jest.advanceTimersByTimeAsync(2);
    expect(batches).toEqual([[1, 2]]);
  });

  it('leaves after 15 ms if the crowd stays', async () => {
    void batcher.add(1);
    await jest.advanceTimersByTimeAsync(14);
    expect(batches).toEqual([]);

    await jest.advanceTimersByTimeAsync(2);
    expect(batches).toEqual([[1]]);
  });

  it('does not wait on an idle server', async () => {
    crowded = false;
    void batcher.add(1);
    await jest.advanceTimersByTimeAsync(0);
    expect(batches).toEqual([[1]]);
  });
});
