import { Link } from './link';

/** The network inside a NATS cluster: a link from each node to each other. */
export class RoutesBetweenNodes {
  private constructor(
    private readonly links: { from: number; to: number; link: Link }[],
    private readonly deadEnd: Link,
  ) {}

  static async on(ports: number[]): Promise<RoutesBetweenNodes> {
    const pairs = ports.flatMap((_, from) => ports.map((__, to) => ({ from, to })));
    const links = await Promise.all(
      pairs
        .filter(({ from, to }) => from !== to)
        .map(async (pair) => ({ ...pair, link: await Link.to(ports[pair.to]) })),
    );
    const deadEnd = await Link.to(ports[0]);
    deadEnd.refuse();
    return new RoutesBetweenNodes(links, deadEnd);
  }

  /** Nodes tell each other, and their clients, of addresses that would lead around the links. */
  configOf(node: number): object {
    const own = this.links.filter(({ from }) => from === node);
    return {
      routes: own.map(({ link }) => `nats://127.0.0.1:${link.port}`),
      advertise: `127.0.0.1:${this.deadEnd.port}`,
      no_advertise: true,
    };
  }

  /** All that connects this node with its peers. */
  of(node: number): Link[] {
    return this.links.filter(({ from, to }) => [from, to].includes(node)).map(({ link }) => link);
  }
}
