// What stands in for content, or above it: empty, loading, stale and failed.
import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./Icon";

export function Empty(props: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <span class="tile">
        <Icon name={props.icon} />
      </span>
      <h3>{props.title}</h3>
      {props.children}
    </div>
  );
}

export function Spinner() {
  return <span class="spinner" role="img" aria-label="Working" />;
}

export function Loading({ children }: { children: ComponentChildren }) {
  return (
    <div class="empty loading" role="status">
      <Spinner />
      <p>{children}</p>
    </div>
  );
}

export type Tone = "problem" | "warning" | "remark" | "fine";

const toneIcons: Record<Tone, IconName> = { problem: "alert", warning: "alert", remark: "info", fine: "check" };

export function Banner(props: { tone: Tone; actions?: ComponentChildren; children: ComponentChildren }) {
  return (
    <div class={`banner ${props.tone}`} role={props.tone === "problem" ? "alert" : "status"}>
      <Icon name={toneIcons[props.tone]} />
      <div class="banner-text">{props.children}</div>
      {props.actions}
    </div>
  );
}
