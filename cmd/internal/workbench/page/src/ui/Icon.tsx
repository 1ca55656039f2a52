// Line icons on a square of 16.
const paths = {
  above: "M8 13V3M4 7l4-4 4 4",
  alert: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.6v.1",
  back: "M10 3L5 8l5 5",
  below: "M8 3v10M4 9l4 4 4-4",
  bars: "M2.5 4h11M2.5 8h7M2.5 12h4",
  check: "M3 8.5l3.5 3.5L13 4.5",
  copy: "M5.5 5.5h8v8h-8zM10.5 3v-.5h-8v8H3",
  cross: "M4 4l8 8M12 4l-8 8",
  curve: "M2 13c6 0 5-10 12-10",
  dice: "M4 2.5h8A1.5 1.5 0 0113.5 4v8a1.5 1.5 0 01-1.5 1.5H4A1.5 1.5 0 012.5 12V4A1.5 1.5 0 014 2.5zM5.5 10.5v.1M8 8v.1M10.5 5.5v.1",
  down: "M4 6l4 4 4-4",
  download: "M8 2v8M4.5 7L8 10.5 11.5 7M2.5 13.5h11",
  file: "M3.5 2h6l3 3v9h-9zM6 8h4M6 11h4",
  first: "M4 3v10M12 3L7 8l5 5",
  forward: "M6 3l5 5-5 5",
  grid: "M2.5 2.5h11v11h-11zM2.5 6.2h11M2.5 9.8h11M6.2 2.5v11",
  info: "M8 1.8a6.2 6.2 0 100 12.4A6.2 6.2 0 008 1.8zM8 7.5V11M8 5v.1",
  keyboard: "M1.5 4h13v8.5h-13zM4.5 7h.1M7 7h.1M9.3 7h.1M11.5 7h.1M5 10h6",
  ladder: "M2.5 13.5v-3h3.5V7h3.7V3.5h3.8v10z",
  last: "M12 3v10M4 3l5 5-5 5",
  layers: "M8 2l6 3.2-6 3.2-6-3.2zM2 8.2l6 3.2 6-3.2M2 11l6 3.2 6-3.2",
  pane: "M2 3h12v10H2zM6.5 3v10",
  pause: "M5.5 3v10M10.5 3v10",
  people:
    "M6 3a2.2 2.2 0 100 4.4A2.2 2.2 0 006 3zM1.8 13.5a4.2 4 0 018.4 0M10.5 3.2a2.2 2.2 0 010 4M12 9.9a4 4 0 012.3 3.6",
  pin: "M5 2h6M6 2v4L4 9.5h8L10 6V2M8 9.5V14",
  play: "M4.5 2.8v10.4L13 8z",
  plus: "M8 3v10M3 8h10",
  question: "M5.5 5.5A2.5 2.5 0 118 8v1.8M8 12.8v.1",
  scales: "M8 2.5v11M5 13.5h6M3.5 4.5h9M3.5 4.5l-2 5h4zM12.5 4.5l-2 5h4z",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5l3 3",
  sliders: "M2 5h12M2 11h12M10.5 3v4M5.5 9v4",
  stop: "M4.5 4.5h7v7h-7zM6 6h4v4H6zM7 7h2v2H7z",
  swords: "M2.5 2.5l11 11M13.5 2.5l-11 11M9.5 12.5l3-3M3.5 9.5l3 3",
  target: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 5.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z",
  terminal: "M3 4.5L6.5 8 3 11.5M8.5 12h4.5",
  undo: "M5.5 3L2.5 6l3 3M2.5 6h7a3.7 3.7 0 010 7.4H6",
  upload: "M8 10.5v-8M4.5 5.5L8 2l3.5 3.5M2.5 13.5h11",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
