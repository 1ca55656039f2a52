import { dismiss, type Toast, toasts } from "../core/toasts";
import { Button } from "../ui/Button";
import { Icon, type IconName } from "../ui/Icon";
import { FailureText } from "../ui/Problems";

const icons: Record<Toast["kind"], IconName> = { done: "check", notice: "info", failure: "alert" };

function act(toast: Toast) {
  dismiss(toast);
  toast.action?.run();
}

export function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map((toast) => (
        <div key={toast.kind} class={`toast ${toast.kind}`}>
          <Icon name={icons[toast.kind]} />
          <div class="banner-text">
            <FailureText failure={toast} />
          </div>
          {toast.action && <Button onClick={() => act(toast)}>{toast.action.label}</Button>}
          <Button look="quiet" icon="cross" title="Dismiss" onClick={() => dismiss(toast)} />
        </div>
      ))}
    </div>
  );
}
