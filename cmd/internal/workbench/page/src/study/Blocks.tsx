import { useState } from "preact/hooks";
import type { Block } from "../protocol";
import { Banner } from "../ui/states";
import { DownloadLink } from "../ui/TakeAway";
import { ResultTable } from "./ResultTable";

function Chart({ block: { svg = "", dark, png = "", text } }: { block: Block }) {
  return (
    <figure class="chart">
      <picture>
        {dark && <source srcset={dark} media="(prefers-color-scheme: dark)" />}
        <img src={svg} alt={text} loading="lazy" />
      </picture>
      <div class="block-tools">
        <DownloadLink link={png} label="PNG" />
        <DownloadLink link={svg} label="SVG" />
      </div>
    </figure>
  );
}

function Folded({ block }: { block: Block }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{block.text}</summary>
      {isOpen && <Blocks blocks={block.blocks ?? []} />}
    </details>
  );
}

function Part({ block }: { block: Block }) {
  switch (block.kind) {
    case "heading":
      return block.depth ? <h5>{block.text}</h5> : <h4>{block.text}</h4>;
    case "paragraph":
      return <p>{block.text}</p>;
    case "note":
      return <p class="note">{block.text}</p>;
    case "finding":
      return <Banner tone={block.level ?? "remark"}>{block.text}</Banner>;
    case "lines":
      return <pre>{block.text}</pre>;
    case "table":
      return <ResultTable columns={block.columns ?? []} rows={block.rows ?? []} csv={block.csv} />;
    case "chart":
      return <Chart block={block} />;
    case "folded":
      return <Folded block={block} />;
  }
}

/** A result's document. */
export function Blocks({ blocks }: { blocks: Block[] }) {
  return (
    <div class="blocks">
      {blocks.map((block, place) => (
        <Part key={place} block={block} />
      ))}
    </div>
  );
}
