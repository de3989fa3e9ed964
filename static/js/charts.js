// Draws each .plot from the JSON that follows it. Plotly is fetched only once a page has a chart.
(() => {
  const { plotly, plotlyCss } = document.currentScript.dataset;
  const config = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false };
  const drawnFrom = new WeakMap();
  let loading;

  function load() {
    // Plotly looks for this link, and then adds no inline styles, which the security policy would block.
    const link = { rel: "stylesheet", href: plotlyCss, id: "plotly.js-style-global", className: "no-inline-styles" };
    document.head.append(Object.assign(document.createElement("link"), link));
    const script = Object.assign(document.createElement("script"), { src: plotly, onload: drawAll });
    return document.head.appendChild(script);
  }

  const colours = new Map();
  function resolved(colour) {
    if (!colours.has(colour)) {
      const probe = document.body.appendChild(document.createElement("i"));
      probe.style.color = colour;
      colours.set(colour, getComputedStyle(probe).color);
      probe.remove();
    }
    return colours.get(colour);
  }

  function themed(key, value) {
    if (!key.endsWith("color")) return value;
    const one = (colour) => (typeof colour === "string" && colour.startsWith("var(") ? resolved(colour) : colour);
    return Array.isArray(value) ? value.map(one) : one(value);
  }

  function draw(plot) {
    if (!plot.clientWidth) return;
    const json = plot.nextElementSibling.textContent;
    const from = [json, plot.clientWidth, resolved("var(--ink)")].join();
    if (drawnFrom.get(plot) === from) return;
    drawnFrom.set(plot, from);
    const { data, layout } = JSON.parse(json, themed);
    const style = getComputedStyle(plot);
    layout.width = plot.clientWidth;
    const zoom = parseFloat(style.getPropertyValue("--plot-zoom")) || (layout.width < 360 ? 0.85 : 1);
    layout.height = Math.max((layout.height ?? 0) * Math.max(zoom, 1), parseFloat(style.minHeight));
    layout.font.size *= zoom;
    for (const side in layout.margin) layout.margin[side] *= zoom;
    for (const label of layout.annotations ?? []) {
      for (const shift of ["xshift", "yshift"]) label[shift] &&= label[shift] * zoom;
    }
    Plotly.react(plot, data, layout, config);
  }

  const sizes = new ResizeObserver((entries) => requestAnimationFrame(() => entries.forEach(({ target }) => target.isConnected && draw(target))));

  function drawAll() {
    const plots = document.querySelectorAll(".plot");
    if (!plots.length) return;
    if (!window.Plotly) return void (loading ??= load());
    for (const plot of plots) {
      draw(plot);
      sizes.observe(plot);
    }
  }

  function repaint() {
    colours.clear();
    drawAll();
  }

  function printing(isPrinting) {
    document.documentElement.classList.toggle("printing", isPrinting);
    repaint();
  }

  drawAll();
  document.addEventListener("htmx:afterSwap", drawAll);
  document.addEventListener("themechange", repaint);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);
  addEventListener("beforeprint", () => printing(true));
  addEventListener("afterprint", () => printing(false));
})();
