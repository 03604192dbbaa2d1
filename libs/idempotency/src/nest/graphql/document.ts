import type { GraphQLResolveInfo } from 'graphql';
import { fingerprintOf } from '../../core/fingerprint';
import { graphql } from '../optional-packages';

// Every mutation of a request asks, and the work must not grow with the square of their number.
const fingerprints = new WeakMap<object, Buffer | undefined>();

/**
 * The fingerprint of a request's operation and fragments, in which spacing and comments do not
 * count. Nothing if the request has only one root field.
 */
export function sharedDocument({ operation, fragments }: GraphQLResolveInfo): Buffer | undefined {
  if (fingerprints.has(operation)) return fingerprints.get(operation);
  const { print } = graphql();
  const texts = (): string[] => [operation, ...Object.values(fragments)].map((node) => print(node));
  const fingerprint = mayHaveSeveralFields(operation)
    ? fingerprintOf(['graphql document', texts().sort()])
    : undefined;
  fingerprints.set(operation, fingerprint);
  return fingerprint;
}

/** A fragment can hold any number. */
function mayHaveSeveralFields({ selectionSet }: GraphQLResolveInfo['operation']): boolean {
  const names = selectionSet.selections.map((selection) =>
    selection.kind === graphql().Kind.FIELD ? selection.name.value : undefined,
  );
  return names.includes(undefined) || names.filter((name) => name !== '__typename').length > 1;
}
