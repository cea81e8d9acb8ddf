// What every page does with its menus and its downloads.
import { load } from "./shared.js";

function closeMenus(except?: Element): void {
  for (const menu of document.querySelectorAll<HTMLDetailsElement>(".top details[open]")) {
    if (except && menu.contains(except)) continue;
    if (!except) menu.querySelector("summary")?.focus();
    menu.open = false;
  }
}

export function save(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

/** From a file, a browser opens whatever it can show, and saves only the rest. So a script holds those texts too. */
async function saveLinked(path: string): Promise<void> {
  const texts = await load<Record<string, string>>("downloads.js").catch(() => undefined);
  const text = texts?.[path];
  if (text === undefined) location.href = path;
  else save(path.split("/").at(-1) ?? path, text);
}

export function listenToLinks(): void {
  addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
  addEventListener("click", (event) => {
    closeMenus(event.target as Element);
    const path = (event.target as Element).closest("a[download]")?.getAttribute("href");
    if (!path || path.endsWith(".csv") || location.protocol !== "file:") return;
    event.preventDefault();
    void saveLinked(path);
  });
}
