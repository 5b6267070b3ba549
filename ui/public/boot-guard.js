// Says something when the app's own script cannot load or start, instead of leaving a blank window.
// It is a classic script in old syntax, with its own styles, so that it works where the app does not.
(() => {
  // The console has words of its own.
  const words = document.currentScript ? document.currentScript.dataset : {};

  function add(parent, tag, text, style) {
    const element = parent.appendChild(document.createElement(tag));
    element.textContent = text;
    // Unlike a style attribute, this is allowed by the content security policy.
    element.style.cssText = style;
    return element;
  }

  function show(detail) {
    const root = document.getElementById("root");
    // Once the app has drawn anything, errors are its error boundary's business.
    if (!root || (root.firstChild && !root.querySelector("[data-still]"))) return;
    root.textContent = "";

    const page = add(root, "main", "", "max-width:28rem;margin:auto;padding:28vh 1.5rem 0");
    page.style.font = "14px/1.6 system-ui, sans-serif";
    page.setAttribute("role", "alert");
    add(page, "h1", words.title || "Makelore 没能启动", "margin:0;font-size:20px;font-weight:600");
    add(
      page,
      "p",
      words.advice ||
        "你的项目和对话不受影响。请先重新加载；如果还是不行，请更新系统或重新安装 Makelore。",
      "margin:8px 0 20px;color:#475466",
    );
    add(
      page,
      "button",
      "重新加载",
      "padding:7px 14px;border:0;border-radius:8px;background:#3a5578;color:#fff;font:inherit",
    ).addEventListener("click", () => location.reload());

    const details = add(page, "details", "", "margin-top:20px;font-size:12px;color:#5c697b");
    add(details, "summary", "详情", "");
    const text = add(
      details,
      "pre",
      detail,
      "margin:8px 0;white-space:pre-wrap;word-break:break-all",
    );
    add(
      details,
      "button",
      "复制详情",
      "padding:3px 10px;border:1px solid #cdd5df;border-radius:6px;background:#fff;font:inherit",
    ).addEventListener("click", () => {
      getSelection().selectAllChildren(text);
      document.execCommand("copy");
    });
  }

  // The page comes with the launcher drawn, which must not flash up when another screen is reloaded.
  if (/^#\/./.test(location.hash)) document.documentElement.dataset.elsewhere = "";

  // Capturing, because a script's load error does not bubble.
  window.addEventListener(
    "error",
    (event) => {
      if (event instanceof ErrorEvent) {
        show(`${event.message}\n${event.filename}:${event.lineno}`);
      } else if (event.target instanceof HTMLScriptElement) {
        const detail = `Could not load ${event.target.src}`;
        // A missing file can be reported before the body has been parsed.
        if (document.readyState !== "loading") show(detail);
        else document.addEventListener("DOMContentLoaded", () => show(detail));
      }
    },
    true,
  );
})();
