// Uses the extension in a running code-server as a person would, and prints what it saw as JSON.
// usage: node driver.js SCENARIO_JSON
import { writeFileSync } from "node:fs";
import { chromium, type Locator, type Page } from "playwright-core";

interface Scenario {
  url: string;
  /** Text on the loop's first line to point at. */
  head: string;
  headLine: number;
  /** The bound as it is written, first in the file, and what to type over it. */
  bound: string;
  newBound: string;
  /** The hints to wait for, before and after the edit. */
  hint: string;
  newHint: string;
  /** A hint that clangd draws, if it runs. */
  clangdHint: string | null;
  settingsFile: string;
  screenshot: string;
}

/** The editor draws spaces as no-break spaces. */
async function textOf(locator: Locator): Promise<string> {
  return (await locator.innerText()).replaceAll("\u00a0", " ");
}

function lineWith(page: Page, text: string): Locator {
  return page.locator(".view-line", { hasText: text }).first();
}

async function runCommand(page: Page, title: string): Promise<void> {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>${title}`);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click();
}

async function hover(page: Page, { head, hint, screenshot }: Scenario): Promise<string> {
  await lineWith(page, hint).getByText(head).first().hover({ position: { x: 10, y: 8 } });
  const popup = page.locator(".monaco-hover:visible", { has: page.locator("p") }).first();
  const text = await textOf(popup);
  await page.screenshot({ path: screenshot, animations: "disabled" });
  return text;
}

async function editBound(page: Page, { bound, newBound }: Scenario): Promise<void> {
  await page.locator(".view-line").first().click();
  await page.keyboard.press("Control+f");
  await page.locator(".find-widget textarea").first().fill(bound);
  await page.locator(".find-widget .matchesCount", { hasText: "1 of" }).waitFor();
  await page.keyboard.press("Escape");
  await page.keyboard.insertText(newBound);
}

async function play(page: Page, scenario: Scenario): Promise<Record<string, string>> {
  await page.goto(scenario.url);
  const line = await textOf(lineWith(page, scenario.hint));
  if (scenario.clangdHint) await lineWith(page, scenario.clangdHint).waitFor();
  await page.locator(".pane-header", { hasText: "Loops" }).click();
  await page.locator(".pane-header").first().click(); // Folds the files away.
  const rows = page.locator(".customview-tree .monaco-list-row[aria-level='2']");
  await rows.filter({ hasText: scenario.hint }).first().waitFor();
  const popup = await hover(page, scenario);

  await editBound(page, scenario);
  const newLine = await textOf(lineWith(page, scenario.newHint));
  await rows.filter({ hasText: scenario.newHint }).first().click();
  await page.locator(".statusbar").getByText(`Ln ${String(scenario.headLine)},`).waitFor();

  await runCommand(page, "scevd: Restart Server");
  await runCommand(page, "scevd: Show Log");
  await page.locator(".panel .view-line", { hasText: /stopped/ }).waitFor();
  await page.locator("[id='scevd.scevd.status'] .codicon-check").waitFor();
  const restartedLine = await textOf(lineWith(page, scenario.newHint));

  writeFileSync(scenario.settingsFile, JSON.stringify({ "scevd.hints.exact": false }));
  // Hints also vanish for a moment while they are renewed.
  do {
    await lineWith(page, scenario.newHint).waitFor({ state: "detached" });
    await page.waitForTimeout(500);
  } while (await lineWith(page, scenario.newHint).isVisible());
  const lineWithHintsOff = await textOf(lineWith(page, scenario.head));
  return { line, popup, newLine, restartedLine, lineWithHintsOff };
}

async function main(scenario: Scenario): Promise<void> {
  const browser = await chromium.launch({
    executablePath: "/usr/bin/chromium",
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const page = await browser.newPage({ viewport: { width: 1040, height: 660 } });
  page.setDefaultTimeout(60_000);
  try {
    console.log(JSON.stringify(await play(page, scenario)));
  } catch (error) {
    await page.screenshot({ path: scenario.screenshot });
    throw error;
  } finally {
    await browser.close();
  }
}

void main(JSON.parse(process.argv[2] ?? "") as Scenario);
