// The ways in which a result leaves the page.
import { complain, say } from "../core/toasts";
import type { CommandLine, Download, Link } from "../protocol";
import { Button } from "./Button";
import { Icon } from "./Icon";
import { Popover } from "./Popover";

export function DownloadLink({ link, label, look = "quiet" }: { link: Link; label: string; look?: string }) {
  return (
    <a class={`button ${look}`} href={link} download>
      <Icon name="download" />
      {label}
    </a>
  );
}

export function DownloadMenu({ downloads, short }: { downloads: Download[]; short?: boolean }) {
  return (
    <Popover
      icon="download"
      look="quiet"
      title="Download"
      label={short ? undefined : "Download"}
      disabled={downloads.length === 0}
    >
      <div class="menu">
        {downloads.map((download) => (
          <DownloadLink key={download.link} {...download} />
        ))}
      </div>
    </Popover>
  );
}

export function CommandMenu({ command }: { command?: CommandLine }) {
  const copy = () =>
    navigator.clipboard.writeText(command?.text ?? "").then(() => say("done", "Copied the command line."), complain);
  return (
    <Popover icon="terminal" look="quiet" title="Command line" disabled={!command?.text}>
      <div class="command">
        <span class="caption">This command gives the same result</span>
        <pre>{command?.text}</pre>
        {command?.note && <p class="muted">{command.note}</p>}
        <Button icon="copy" onClick={copy}>
          Copy
        </Button>
      </div>
    </Popover>
  );
}
