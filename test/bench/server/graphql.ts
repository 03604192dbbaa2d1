import { ApolloDriver } from '@nestjs/apollo';
import { Args, GraphQLModule, Mutation, Resolver } from '@nestjs/graphql';
import { CHOSEN } from './chosen';
import { Payments } from './payments';
import type { Order, Receipt } from './receipt';
import { serve } from './serve';

const typeDefs = `
  input Order { reference: String!, amount: Int!, currency: String! }
  type Receipt { reference: String!, status: String!, note: String! }
  type Mutation { pay(order: Order!, bytes: Int!): Receipt! }
  type Query { unused: Boolean }`;

@Resolver()
class PayResolver {
  constructor(private readonly payments: Payments) {}

  @Mutation('pay')
  @CHOSEN.Protected()
  pay(@Args('order') order: Order, @Args('bytes') bytes: number): Receipt {
    return this.payments.receipt(order, bytes);
  }
}

void serve({
  ...CHOSEN,
  imports: [...(CHOSEN.imports ?? []), GraphQLModule.forRoot({ driver: ApolloDriver, typeDefs })],
  providers: [PayResolver],
});
