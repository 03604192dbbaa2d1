import type { GraphQLResolveInfo } from 'graphql';
import { graphql } from '../optional-packages';

/** Whether the request may hold another root field than this one. A fragment can hide any. */
export function mayHaveSiblings({ operation }: GraphQLResolveInfo): boolean {
  const names = operation.selectionSet.selections.map((selection) =>
    selection.kind === graphql().Kind.FIELD ? selection.name.value : undefined,
  );
  return names.includes(undefined) || names.filter((name) => name !== '__typename').length > 1;
}

/** The request's operation and fragments, in a form in which spacing and comments do not count. */
export function documentOf({ operation, fragments }: GraphQLResolveInfo): string[] {
  const { print } = graphql();
  return [operation, ...Object.values(fragments)].map((node) => print(node)).sort();
}
