import type { Profiler } from 'node:inspector';

/**
 * The share of a profile's busy samples that fall in files whose path matches. Time in Node's own
 * code counts for the file that called it.
 */
export function profileShare({ nodes }: Profiler.Profile, files: RegExp): number {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  let busy = 0;
  let matching = 0;
  const visit = (node: Profiler.ProfileNode, caller: string): void => {
    const { callFrame, hitCount = 0, children = [] } = node;
    const file = callFrame.url.startsWith('file:') ? callFrame.url : caller;
    if (callFrame.functionName !== '(idle)') busy += hitCount;
    if (files.test(file)) matching += hitCount;
    for (const id of children) visit(byId.get(id)!, file);
  };
  visit(nodes[0], '');
  return matching / busy;
}
