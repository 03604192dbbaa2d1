// The metadata keys of @nestjs/graphql.
const RESOLVER_TYPE = 'graphql:resolver_type';
const FIELD_RESOLVER = 'graphql:resolve_property';

/** The root type whose field a method resolves. Nothing for any other method. */
export function rootTypeOf(method: object): 'Mutation' | 'Query' | undefined {
  const type = Reflect.getMetadata(RESOLVER_TYPE, method) as string | undefined;
  if (Reflect.hasMetadata(FIELD_RESOLVER, method)) return undefined;
  return type === 'Mutation' || type === 'Query' ? type : undefined;
}
