// Line icons on a grid of 24 by 24.

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  memories: "M7 4h10a1 1 0 0 1 1 1v15l-6-4-6 4V5a1 1 0 0 1 1-1z",
  review: `${circle(6, 6, 2.5)}${circle(18, 18, 2.5)}M6 8.5V15a3 3 0 0 0 3 3h2M18 15.5V9a3 3 0 0 0-3-3h-2`,
  partitions: "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z",
  clients: "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4",
  sync: "M4 11a8 8 0 0 1 14.5-3.7M19 3.5V8h-4.5M20 13a8 8 0 0 1-14.5 3.7M5 20.5V16h4.5",
  model: "M7 7h10v10H7zM10 3v4M14 3v4M10 17v4M14 17v4M3 10h4M3 14h4M17 10h4M17 14h4",
  search: `${circle(11, 11, 6.5)}M16 16l4.5 4.5`,
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 12.5l4.5 4.5L19 7.5",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  person: `${circle(12, 8, 3.5)}M5 20a7 6 0 0 1 14 0`,
  folder: "M3.5 6h6l2 2.5h9V19h-17z",
  auto: `${circle(12, 12, 8)}M12 4v16M12 9l4-3.5M12 14l7-6M12 19l8-7`,
  light: `${circle(12, 12, 3.5)}M12 3v2M12 19v2M3 12h2M19 12h2M5.6 5.6L7 7M17 17l1.4 1.4M5.6 18.4L7 17M17 7l1.4-1.4`,
  dark: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
};
const SVG = "http://www.w3.org/2000/svg";

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
