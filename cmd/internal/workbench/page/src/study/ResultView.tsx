import type { ComponentChildren } from "preact";
import type { Result } from "../protocol";
import { ProblemList } from "../ui/Problems";
import { Banner } from "../ui/states";
import { CommandMenu, DownloadMenu } from "../ui/TakeAway";
import { Blocks } from "./Blocks";

interface Props {
  result: Result;
  actions?: ComponentChildren;
  /** Stands before the result's own words. */
  children?: ComponentChildren;
}

export function ResultView({ result, actions, children }: Props) {
  return (
    <article class="result">
      <header>
        <div class="spacer">
          <h3>{result.title}</h3>
          <p class="note">{result.subtitle}</p>
        </div>
        {actions}
        <CommandMenu command={result.command} />
        <DownloadMenu downloads={result.downloads} />
      </header>
      {result.warnings.length > 0 && (
        <Banner tone="warning">
          <ProblemList problems={result.warnings} />
        </Banner>
      )}
      {children}
      <Blocks key={result.id} blocks={result.blocks} />
    </article>
  );
}
