// Runs in a notebook's page: hides the code on request, and moves sliders.
const toggle = document.getElementById("show-code") as HTMLInputElement;

try {
  toggle.checked = localStorage.getItem("code") !== "hidden";
  toggle.addEventListener("change", () => localStorage.setItem("code", toggle.checked ? "shown" : "hidden"));
} catch {
  // Some browsers give a local file no storage. The choice then lasts for this page only.
}

if (matchMedia("(max-width: 1000px)").matches) document.querySelector(".contents")?.removeAttribute("open");

for (const slider of document.querySelectorAll<HTMLInputElement>("figure input")) {
  const figure = slider.closest("figure") as HTMLElement;
  slider.addEventListener("input", () => {
    const stop = Math.round((slider.valueAsNumber - Number(slider.min)) / Number(slider.step));
    figure.querySelectorAll(".frame").forEach((frame, index) => frame.classList.toggle("off", index !== stop));
    (figure.querySelector("output") as HTMLOutputElement).value = slider.value;
  });
}
