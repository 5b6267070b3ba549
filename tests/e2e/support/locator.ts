// Finds things in the window by what a user sees, in the words of Playwright's locators.

import { expect, type Page } from "@playwright/test";
import { findAll, isMoving, type Query } from "./in-page.ts";
import type { WebDriver } from "./webdriver.ts";

const WAITING = { timeout: 30_000, intervals: [50, 100, 250] };
const KEYS = { Enter: "\uE007", Escape: "\uE00C", Tab: "\uE004", Home: "\uE011" };
/** Control and A, release, Backspace. The protocol's own `clear` goes unnoticed by React. */
const ERASE = "\uE009a\uE000\uE003";

type Role = Parameters<Page["getByRole"]>[0];

/** What a Playwright page and the window can both do, so that journeys can share steps. */
export interface Scope {
  getByRole(role: Role, options?: { name?: string; exact?: boolean }): Target;
  getByLabel(text: string, options?: { exact?: boolean }): Target;
  getByText(text: string, options?: { exact?: boolean }): Target;
}

/** Actions wait until exactly one visible element matches. */
export interface Target extends Scope {
  click(): Promise<void>;
  fill(text: string): Promise<void>;
  press(key: keyof typeof KEYS): Promise<void>;
  inputValue(): Promise<string>;
  innerText(): Promise<string>;
  waitFor(options?: { state: "visible" | "hidden" }): Promise<void>;
}

export class WindowScope implements Scope {
  protected readonly driver: WebDriver;
  protected readonly queries: Query[];

  constructor(driver: WebDriver, queries: Query[] = []) {
    this.driver = driver;
    this.queries = queries;
  }

  getByRole(role: Role, options?: { name?: string; exact?: boolean }): Target {
    return this.#narrow({ by: "role", role, text: options?.name, exact: options?.exact });
  }

  getByLabel(text: string, options?: { exact?: boolean }): Target {
    return this.#narrow({ by: "label", text, ...options });
  }

  getByText(text: string, options?: { exact?: boolean }): Target {
    return this.#narrow({ by: "text", text, ...options });
  }

  #narrow(query: Query): Target {
    return new WindowTarget(this.driver, [...this.queries, query]);
  }
}

class WindowTarget extends WindowScope implements Target {
  click(): Promise<void> {
    return this.#use(async (element, reference) => {
      // The driver clicks where the element was a moment ago, and does not notice a miss.
      expect(await this.driver.evaluate(isMoving, reference), "moving").toBe(false);
      expect(await this.driver.get(`${element}/enabled`), "enabled").toBe(true);
      expect(await this.driver.get(`${element}/attribute/aria-disabled`)).not.toBe("true");
      await this.driver.post(`${element}/click`);
    });
  }

  fill(text: string): Promise<void> {
    return this.#use(async (element) => {
      await this.driver.post(`${element}/value`, { text: ERASE });
      if (text) await this.driver.post(`${element}/value`, { text });
      expect(await this.driver.get(`${element}/property/value`)).toBe(text);
    });
  }

  press(key: keyof typeof KEYS): Promise<void> {
    return this.#use((element) => this.driver.post(`${element}/value`, { text: KEYS[key] }));
  }

  inputValue(): Promise<string> {
    return this.#use((element) => this.driver.get(`${element}/property/value`));
  }

  innerText(): Promise<string> {
    return this.#use((element) => this.driver.get(`${element}/property/innerText`));
  }

  async waitFor(options?: { state: "visible" | "hidden" }): Promise<void> {
    const count = options?.state === "hidden" ? 0 : 1;
    await expect(() => this.#find(count)).toPass(WAITING);
  }

  /** Tries again from the search, since React may replace or cover an element at any time. */
  async #use<T>(action: (element: string, reference: Element) => Promise<T>): Promise<T> {
    const results: T[] = [];
    await expect(async () => {
      const [reference] = (await this.#find(1)) as [Element];
      // Each element comes back as an object that holds only its id.
      results.push(await action(`/element/${Object.values(reference)[0]}`, reference));
    }).toPass(WAITING);
    return results[0] as T;
  }

  async #find(count: number): Promise<Element[]> {
    const found = await this.driver.evaluate(findAll, this.queries);
    expect(found.length, `matches of ${JSON.stringify(this.queries)}`).toBe(count);
    return found;
  }
}
