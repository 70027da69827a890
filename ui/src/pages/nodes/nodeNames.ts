/**
 * Shorter names for where room is scarce. A cloud's node names differ near their end, so none is ever cut: only a DNS
 * suffix goes, and only where the rest still tells the nodes apart.
 */
export function shortNames(names: string[]): string[] {
  const hosts = names.map((name) => /^[^.]*[a-z][^.]*(?=\.[a-z])/.exec(name)?.[0] ?? name);
  const uses = new Map<string, number>();
  for (const host of hosts) uses.set(host, (uses.get(host) ?? 0) + 1);
  return names.map((name, index) => (uses.get(hosts[index] ?? "") === 1 ? (hosts[index] ?? name) : name));
}

/** "zone" for topology.kubernetes.io/zone. */
export function levelName(label: string): string {
  return label.slice(label.indexOf("/") + 1);
}

export function domainTitle(name: string, level: string): string {
  return name || `No ${levelName(level)}`;
}

/** For a menu: the configured levels, and any other label that the address names. */
export function levelChoices(levels: string[], chosen: string | undefined): Record<string, string> {
  return Object.fromEntries([...levels, ...(chosen ? [chosen] : [])].map((label) => [label, `By ${levelName(label)}`]));
}
