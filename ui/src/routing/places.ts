import { queryClient } from "../api/polling";
import { parseAddress } from "./address";

// A page's data comes after the navigation, when the browser has already given up on restoring its scroll position.

/** A link or control, described so that it can be found again in a page that was drawn anew. */
interface Control {
  name: string;
  /** Among those of the same name. */
  index: number;
}

/** Where the reader was when they left an entry of the browser's history. */
interface Place {
  hash: string;
  scrollY: number;
  focus: Control | undefined;
}

const CONTROLS = "a[href], button, input, select, summary, [tabindex='0']";
const READER_INPUTS = ["wheel", "pointerdown", "keydown"];
/** One answer may start the next request, so a page counts as complete only after this many frames without any. */
const QUIET_FRAMES = 15;

function nameOf(control: Element): string {
  return control.getAttribute("href") ?? control.getAttribute("aria-label") ?? control.textContent;
}

function controlsNamed(name: string): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(CONTROLS)].filter((control) => nameOf(control) === name);
}

function focusedControl(): Control | undefined {
  const focused = document.activeElement;
  if (!(focused instanceof HTMLElement) || !focused.matches(CONTROLS)) return undefined;
  return { name: nameOf(focused), index: controlsNamed(nameOf(focused)).indexOf(focused) };
}

/** Goes back to a place whenever the page has grown, until it is complete or the reader does something. */
function restore({ scrollY, focus }: Place, restoring: AbortController): void {
  for (const input of READER_INPUTS) addEventListener(input, () => restoring.abort(), { signal: restoring.signal });
  let [height, quietFrames, missing] = [-1, 0, focus];
  requestAnimationFrame(function step() {
    if (restoring.signal.aborted) return;
    if (height !== document.documentElement.scrollHeight) scrollTo(0, scrollY);
    height = document.documentElement.scrollHeight;
    const control = missing && controlsNamed(missing.name)[missing.index];
    control?.focus({ preventScroll: true });
    if (control) missing = undefined;
    quietFrames = queryClient.isFetching() > 0 ? 0 : quietFrames + 1;
    if (quietFrames < QUIET_FRAMES) requestAnimationFrame(step);
    else restoring.abort();
  });
}

function isSameView(first: string, second: string): boolean {
  const [a, b] = [parseAddress(first), parseAddress(second)];
  return a.page === b.page && a.subject === b.subject;
}

let entriesNamed = 0;

/** Gives the history's current entry an ID if it has none. Entries outlast a reload, and the counter does not. */
function currentEntry(): string {
  if (typeof history.state !== "string") history.replaceState(`${performance.timeOrigin}/${entriesNamed++}`, "");
  return history.state as string;
}

/**
 * Until `signal` aborts: a new page starts at its top with the focus on `main`, and Back and Forward return to the
 * scroll position and the focus. So does a link in a page's trail, if it leads to the page that the reader came from.
 */
export function keepPlaces(main: HTMLElement, signal: AbortSignal): void {
  const places = new Map<string, Place>();
  let shown = { entry: currentEntry(), hash: location.hash };
  let left: Place | undefined;
  let previousView: Place | undefined;
  let returningTo: Place | undefined;
  let restoring = new AbortController();

  function leave(): void {
    if (currentEntry() === shown.entry) return;
    left = { hash: shown.hash, scrollY, focus: focusedControl() };
    places.set(shown.entry, left);
    shown = { entry: currentEntry(), hash: location.hash };
  }

  function arrive(): void {
    leave();
    restoring.abort();
    if (left && !isSameView(left.hash, shown.hash)) {
      previousView = left;
      main.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    const place = returningTo ?? places.get(shown.entry);
    returningTo = undefined;
    if (place) restore(place, (restoring = new AbortController()));
  }

  function followTrail(event: MouseEvent): void {
    const link = event.target instanceof Element ? event.target.closest<HTMLAnchorElement>(".trail a") : null;
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (!previousView || !isSameView(link.hash, previousView.hash) || link.hash.includes("?")) return;
    event.preventDefault();
    returningTo = previousView;
    location.hash = previousView.hash;
  }

  history.scrollRestoration = "manual";
  addEventListener("popstate", leave, { signal }); // before hashchange, while the old page is still drawn
  addEventListener("hashchange", arrive, { signal });
  main.addEventListener("click", followTrail, { signal });
}

/** Scrolls up to the start of the panel that holds `element`, as after its list has turned to another page. */
export function showPanelStart(element: Element): void {
  const panel = element.closest(".panel");
  const covered = document.querySelector(".masthead")?.getBoundingClientRect().bottom ?? 0;
  scrollBy(0, Math.min(0, (panel?.getBoundingClientRect().top ?? 0) - covered));
}
