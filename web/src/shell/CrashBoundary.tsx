import { Component, type ReactNode } from "react";
import { Button } from "../ui/Button";
import { Callout } from "../ui/Callout";
import { Page } from "../ui/Layout";

/** Keeps the shell standing when a page fails to load or to draw. */
export class CrashBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <Page
        title="This page cannot be shown"
        actions={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        <Callout severity="error" suggestion="The server may have stopped or been upgraded. Reload the page.">
          {this.state.error.message}
        </Callout>
      </Page>
    );
  }
}
