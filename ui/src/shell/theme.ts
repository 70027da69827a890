import { useSyncExternalStore } from "react";

export type Theme = "light" | "dark";

const STORAGE_KEY = "alicorn.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const listeners = new Set<() => void>();

const themeOf = (query: { matches: boolean }): Theme => (query.matches ? "dark" : "light");

// The query changes before its event comes. A render that read it then would disagree with the page's colours.
let systemTheme = themeOf(systemIsDark);

function storedTheme(): Theme | undefined {
  try {
    const stored = localStorage.getItem(STORAGE_KEY);
    return stored === "light" || stored === "dark" ? stored : undefined;
  } catch {
    return undefined; // the browser blocks site data
  }
}

let chosen = storedTheme();
const currentTheme = (): Theme => chosen ?? systemTheme;

function apply(): void {
  document.documentElement.dataset.theme = currentTheme();
  for (const notify of listeners) notify();
}

/** Choosing the system's theme means following the system again. */
export function chooseTheme(theme: Theme): void {
  chosen = theme === systemTheme ? undefined : theme;
  apply();
  try {
    localStorage.setItem(STORAGE_KEY, chosen ?? "");
  } catch {
    // The choice then lasts until the page is closed.
  }
}

function subscribe(notify: () => void): () => void {
  listeners.add(notify);
  return () => listeners.delete(notify);
}

export function useTheme(): Theme {
  return useSyncExternalStore(subscribe, currentTheme);
}

systemIsDark.addEventListener("change", (event) => {
  systemTheme = themeOf(event);
  apply();
});
apply();
