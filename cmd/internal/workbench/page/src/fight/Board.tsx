import { useMemo } from "preact/hooks";
import type { Board as Layout, Square } from "../protocol";
import { type Scene, share } from "./Side";

const size = 40;
const terrainInks = 5;

function centre({ x, y }: Square): [number, number] {
  return [size * (x + 0.5), size * (y + 0.5)];
}

function squares(list: Square[]): string {
  return list.map(({ x, y }) => `M${size * x},${size * y}h${size}v${size}h${-size}z`).join("");
}

function Ground({ board }: { board: Layout }) {
  const { width, height, obstacles, terrain } = board;
  const lines = (n: number, line: (at: number) => string) =>
    Array.from({ length: n + 1 }, (_, i) => line(size * i)).join("");
  return (
    <>
      {terrain.map(({ letter, squares: own }, kind) => (
        <g key={letter} class={`terrain terrain-${kind % terrainInks}`}>
          <path d={squares(own)} />
          {own.map(({ x, y }) => (
            <text key={`${x},${y}`} x={size * x + 3} y={size * y + 10}>
              {letter}
            </text>
          ))}
        </g>
      ))}
      <path class="obstacles" d={squares(obstacles)} />
      <path
        class="board-lines"
        d={lines(width, (x) => `M${x},0V${size * height}`) + lines(height, (y) => `M0,${y}H${size * width}`)}
      />
    </>
  );
}

/** The players are round and the monsters square. A dotted line is a move, and a solid one leads to the target. */
export function Board({ board, fight, step, before, badges }: Scene & { board: Layout }) {
  const ground = useMemo(() => <Ground board={board} />, [board]);
  const link = (from?: Square, to?: Square) => (from && to ? `M${centre(from)}L${centre(to)}` : "");
  const actor = step.units[step.actor]?.square;
  const target = step.units[step.target]?.square ?? before.units[step.target]?.square;
  return (
    <figure class="board">
      <svg
        viewBox={`-1 -1 ${size * board.width + 2} ${size * board.height + 2}`}
        role="img"
        aria-label="The board"
        style={{ maxWidth: `${64 * board.width}px` }}
      >
        {ground}
        <path
          class="board-move"
          d={step.units.map(({ square }, place) => link(before.units[place]?.square, square)).join("")}
        />
        <path class="board-aim" d={link(actor, target)} />
        {step.units.map(({ square, state, hp, maxHp }, place) => {
          const fighter = fight.fighters[place];
          const at =
            state === "standing" ? square : before.units[place]?.state === "standing" && before.units[place].square;
          if (!at || !fighter) return null;
          const [x, y] = centre(at);
          const role = place === step.actor ? "acts" : place === step.target ? "target" : "";
          return (
            <g
              key={place}
              class={`piece ${fighter.side} ${state} ${role}`}
              style={{ transform: `translate(${x}px, ${y}px)` }}
            >
              <title>{fighter.name}</title>
              <rect
                class="piece-body"
                x="-14"
                y="-17"
                width="28"
                height="28"
                rx={fighter.side === "players" ? 14 : 5}
              />
              <text y="1">{state === "standing" ? badges[place] : "×"}</text>
              <rect class="piece-track" x="-14" y="14" width="28" height="3.5" rx="1.5" />
              <rect class="piece-hp" x="-14" y="14" width={28 * share(hp, maxHp)} height="3.5" rx="1.5" />
            </g>
          );
        })}
      </svg>
      {board.terrain.length > 0 && (
        <figcaption class="legend">
          {board.terrain.map(({ letter, about }, kind) => (
            <span key={letter}>
              <b class={`terrain-key terrain-${kind % terrainInks}`}>{letter}</b> {about}
            </span>
          ))}
        </figcaption>
      )}
    </figure>
  );
}
