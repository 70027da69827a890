import { useEffect, useRef } from "react";
import type { Api } from "../api/types";
import { mayOpen } from "../api/viewer";
import { Status } from "../components/status";
import { href } from "../routing/address";
import { chooseTheme, useTheme } from "./theme";

const PAGES = {
  "": "Overview",
  queues: "Queues",
  applications: "Applications",
  nodes: "Nodes",
  timeline: "Timeline",
  users: "Users and groups",
  usage: "Usage",
  events: "Events",
  configuration: "Configuration",
};

function ThemeSwitch() {
  const other = useTheme() === "dark" ? "light" : "dark";
  const label = `Use the ${other} theme`;
  return (
    <button className="theme-switch" aria-label={label} title={label} onClick={() => chooseTheme(other)}>
      <svg viewBox="0 0 16 16" aria-hidden>
        <circle cx="8" cy="8" r="6" fill="none" stroke="currentColor" strokeWidth="1.5" />
        <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
      </svg>
    </button>
  );
}

function describeSight({ administrator, listsAllPods }: Api["Viewer"]): string {
  if (administrator) return "full access";
  return listsAllPods ? "all namespaces" : "your namespaces";
}

function WhoLooks({ viewer }: { viewer: Api["Viewer"] }) {
  const name = viewer.user ?? "No identity";
  return (
    <div className="viewer" title={`${name}: ${describeSight(viewer)}`}>
      <span>{name}</span> <span className="faint">{describeSight(viewer)}</span>
    </div>
  );
}

function Freshness({ overview: { outage, synced } }: { overview: Api["Overview"] }) {
  if (outage) return <Status tone="bad">Cut off</Status>;
  return synced ? <Status tone="good">Live</Status> : <Status tone="waiting">Listing</Status>;
}

interface TopBarProps {
  page: string;
  overview: Api["Overview"] | undefined;
  viewer: Api["Viewer"] | undefined;
  lost: boolean;
}

export function TopBar({ page, overview, viewer, lost }: TopBarProps) {
  const pages = Object.entries(PAGES).filter(([name]) => mayOpen(viewer, name));
  const current = useRef<HTMLAnchorElement>(null);
  // On a phone the tabs scroll sideways. scrollIntoView would also move the point where Tab starts.
  useEffect(() => {
    const tab = current.current;
    tab?.parentElement?.scrollTo({ left: tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2 });
  }, [page, pages.length]);
  return (
    <header className="top-bar">
      <div className="brand">
        <img src="./icon.svg" alt="" width="22" height="22" />
        <strong>Alicorn</strong>
        {overview?.clusterId && <span>{overview.clusterId}</span>}
      </div>
      <nav aria-label="Pages">
        {pages.map(([name, title]) => (
          <a key={name} href={href(name)} {...(name === page && { ref: current, "aria-current": "page" })}>
            {title}
          </a>
        ))}
      </nav>
      {viewer && <WhoLooks viewer={viewer} />}
      {lost ? <Status tone="bad">Offline</Status> : overview && <Freshness overview={overview} />}
      <ThemeSwitch />
    </header>
  );
}
