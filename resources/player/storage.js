// Runs first in every page of a work, and gives back what the sandbox's opaque origin takes away.
// The server drops comment lines and joins the rest into one, so that the work's line numbers
// hold: end every statement with a semicolon, and put no comment after code.
(() => {
  const QUOTA = 1024 * 1024;
  const NAME_PREFIX = "makelore:";

  /** @typedef {Map<string, string>} Items */
  /** @typedef {[key: string, value: string | null][]} Changes */

  /** @type {(items: Items, changes: Changes) => Items} */
  const apply = (items, changes) => {
    for (const [key, value] of changes) {
      if (value === null) items.delete(key);
      else items.set(key, value);
    }
    return items;
  };

  /** @type {(text: string | null) => Items} */
  const parse = (text) => {
    try {
      return new Map(JSON.parse(text ?? "[]"));
    } catch {
      return new Map();
    }
  };

  /** @type {(items: Items, changed: (key: string) => void) => Storage} */
  const createStorage = (items, changed) => {
    const methods = {
      get length() {
        return items.size;
      },
      key: (/** @type {number} */ index) => [...items.keys()][index >>> 0] ?? null,
      getItem: (/** @type {unknown} */ key) => items.get(String(key)) ?? null,
      setItem: (/** @type {unknown} */ anyKey, /** @type {unknown} */ anyValue) => {
        const key = String(anyKey);
        const value = String(anyValue);
        if (items.get(key) === value) return;
        let size = key.length + value.length;
        for (const [other, text] of items) if (other !== key) size += other.length + text.length;
        if (size > QUOTA)
          throw new DOMException("作品最多保存 1 MB 数据，请先删除一些。", "QuotaExceededError");
        items.set(key, value);
        changed(key);
      },
      removeItem: (/** @type {unknown} */ key) => {
        if (items.delete(String(key))) changed(String(key));
      },
      clear: () => {
        for (const key of [...items.keys()]) methods.removeItem(key);
      },
    };
    // As in a real Storage, a method's name wins over a key's.
    const itemAt = (/** @type {string | symbol} */ key) =>
      typeof key === "string" && !(key in methods) ? items.get(key) : undefined;
    const isItem = (/** @type {string | symbol} */ key) => itemAt(key) !== undefined;
    return new Proxy(Object.create(Object.setPrototypeOf(methods, Storage.prototype)), {
      get: (target, key) => itemAt(key) ?? target[key],
      has: (target, key) => isItem(key) || key in target,
      ownKeys: () => [...items.keys()].filter(isItem),
      getOwnPropertyDescriptor: (_, key) =>
        isItem(key)
          ? { value: itemAt(key), writable: true, enumerable: true, configurable: true }
          : undefined,
      set: (_, key, value) => {
        methods.setItem(key, value);
        return true;
      },
      defineProperty: (_, key, { value }) => {
        methods.setItem(key, value);
        return true;
      },
      deleteProperty: (_, key) => {
        methods.removeItem(key);
        return true;
      },
    });
  };

  /** @type {(name: string, value: unknown) => void} */
  const define = (name, value) => {
    Object.defineProperty(window, name, {
      value,
      writable: true,
      enumerable: true,
      configurable: true,
    });
  };

  // Returns what takes in another tab's changes.
  /** @type {(items: Items, save: (changes: Changes) => void) => (changes: Changes) => void} */
  const installLocalStorage = (items, save) => {
    const dirty = new Set();
    const flush = () => {
      save([...dirty].map((key) => [key, items.get(key) ?? null]));
      dirty.clear();
    };
    const storage = createStorage(items, (key) => {
      // A microtask still runs before a reload that the same script asks for.
      if (dirty.size === 0) queueMicrotask(flush);
      dirty.add(key);
    });
    define("localStorage", storage);
    return (changes) => {
      for (const [key, newValue] of changes) {
        const oldValue = items.get(key) ?? null;
        if (oldValue === newValue) continue;
        apply(items, [[key, newValue]]);
        const event = new StorageEvent("storage", { key, oldValue, newValue, url: location.href });
        dispatchEvent(Object.defineProperty(event, "storageArea", { value: storage }));
      }
    };
  };

  // At a link, the wrapper stores. The frame's name brings the data, and carries it to the next page.
  const keepInWrapper = () => {
    const wrapper = parent;
    const items = parse(window.name.slice(NAME_PREFIX.length));
    const setName = Object.getOwnPropertyDescriptor(window, "name")?.set;
    const remember = () => setName?.call(window, NAME_PREFIX + JSON.stringify([...items]));
    // A beginner's `var name` must not overwrite it.
    if (setName) define("name", "");
    const receive = installLocalStorage(items, (changes) => {
      remember();
      wrapper.postMessage({ makeloreStorage: changes }, "*");
    });
    addEventListener("message", (event) => {
      if (event.source !== wrapper || !event.data?.makeloreStorage) return;
      event.stopImmediatePropagation();
      receive(event.data.makeloreStorage);
      remember();
    });
  };

  // Chromium gives all local files one storage, so an exported work keeps to a key of its own.
  /** @type {(title: string) => void} */
  const keepInFile = (title) => {
    const storageKey = `makelore:${title}:${location.pathname}`;
    const real = localStorage;
    const items = parse(real.getItem(storageKey));
    const receive = installLocalStorage(items, (changes) => {
      try {
        real.setItem(
          storageKey,
          JSON.stringify([...apply(parse(real.getItem(storageKey)), changes)]),
        );
      } catch {
        console.warn("进度没能保存：浏览器的存储已满，请清理它的网站数据。");
      }
    });
    addEventListener("storage", (event) => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      if (event.key !== storageKey) return;
      const now = parse(event.newValue);
      receive([...items.keys(), ...now.keys()].map((key) => [key, now.get(key) ?? null]));
    });
  };

  // To an opaque origin even its own pictures are foreign, and taint a canvas unless fetched by CORS.
  const fetchMediaByCors = () => {
    /** @type {(element: Element) => void} */
    const mark = (element) => {
      const isMedia = element instanceof HTMLImageElement || element instanceof HTMLMediaElement;
      if (isMedia && element.crossOrigin === null) element.crossOrigin = "anonymous";
    };
    for (const { prototype } of [HTMLImageElement, HTMLMediaElement]) {
      const src = Object.getOwnPropertyDescriptor(prototype, "src");
      Object.defineProperty(prototype, "src", {
        ...src,
        set(value) {
          mark(this);
          src?.set?.call(this, value);
        },
      });
      prototype.setAttribute = function (name, value) {
        if (name === "src" || name === "srcset") mark(this);
        Element.prototype.setAttribute.call(this, name, value);
      };
    }
    window.Audio = new Proxy(Audio, {
      construct: (target, [src], newTarget) => {
        const audio = Reflect.construct(target, [], newTarget);
        if (src !== undefined) audio.src = src;
        return audio;
      },
    });
    new MutationObserver((records) => {
      for (const node of records.flatMap((record) => [...record.addedNodes])) {
        if (node instanceof Element)
          [node, ...node.querySelectorAll("img, audio, video")].forEach(mark);
      }
    }).observe(document, { childList: true, subtree: true });
  };

  const inMemory = () => createStorage(new Map(), () => {});
  const exportedTitle = document.currentScript?.dataset.exported;
  define("sessionStorage", inMemory());
  try {
    if (exportedTitle !== undefined) keepInFile(exportedTitle);
    else if (window.name.startsWith(NAME_PREFIX)) keepInWrapper();
    else define("localStorage", inMemory());
  } catch {
    // The browser blocks storage: the work still plays.
    define("localStorage", inMemory());
  }
  if (exportedTitle === undefined) {
    fetchMediaByCors();
    // Libraries read cookies in passing, which would throw.
    Object.defineProperty(document, "cookie", { get: () => "", set: () => {}, configurable: true });
  }
})();
