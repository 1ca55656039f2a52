import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./Icon";

export interface ButtonProps {
  icon?: IconName;
  look?: "primary" | "plain" | "quiet";
  /** The tooltip, and the name of a button that has only an icon. */
  title?: string;
  submit?: boolean;
  disabled?: boolean;
  popoverTarget?: string;
  onClick?: () => void;
  children?: ComponentChildren;
}

export function Button({ icon, look = "plain", submit, onClick, children, ...rest }: ButtonProps) {
  return (
    <button
      type={submit ? "submit" : "button"}
      class={`button ${look} ${children ? "" : "square"}`}
      aria-label={children ? undefined : rest.title}
      onClick={() => onClick?.()}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
