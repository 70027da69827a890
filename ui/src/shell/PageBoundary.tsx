import { Component, type ReactNode } from "react";
import { Empty } from "../components/status";

/** Keeps the top bar working if a page cannot be drawn, as when a tab outlives an upgrade of the scheduler. */
export class PageBoundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override render() {
    if (!this.state.failed) return this.props.children;
    return <Empty title="This page could not be drawn">Reload it. The browser’s console has the cause.</Empty>;
  }
}
