// The built page, in a real browser, against the `arclet` command on the path, or that in ARCLET.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { type Page, expect, test } from "@playwright/test";

const inCheckout = (path: string) => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));
const arclet = (args: string[], input = "") =>
  execFileSync(process.env.ARCLET ?? "arclet", args, { input, stdio: "pipe", maxBuffer: Infinity });
const labels = (page: Page) => page.locator("#tree text");
const row = (page: Page, index: number) => page.locator("#examples li").nth(index);
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function open(page: Page, name: string, content: string | Buffer): Promise<void> {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).click()]);
  await chooser.setFiles({
    name: "mine",
    mimeType: "application/octet-stream",
    buffer: Buffer.from(content),
  });
}

async function save(page: Page, name: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await download.path());
}

/** A test fails if the page throws, or breaks its own policy on what it may fetch. */
const problems: string[] = [];

test.beforeEach(async ({ page }) => {
  problems.length = 0;
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  await page.goto("/");
  await expect(page.locator("#score")).toHaveText("7 of 8 are right");
});

test.afterEach(() => expect(problems).toEqual([]));

test("the first tree takes under 1 MB, all from the page's own server", async ({ page, baseURL }) => {
  await expect(labels(page).first()).toBeVisible();
  const fetched = await page.evaluate(() => {
    const entries = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
    return (entries as PerformanceResourceTiming[]).map((it) => ({
      url: it.name,
      bytes: it.decodedBodySize,
    }));
  });
  expect(fetched.filter(({ url }) => !url.startsWith(`${baseURL}/`))).toEqual([]);
  const bytes = fetched.reduce((sum, it) => sum + it.bytes, 0);
  expect(bytes).toBeGreaterThan(250_000);
  expect(bytes).toBeLessThanOrEqual(1_000_000);
});

test("trees are the command's, in both languages", async ({ page }) => {
  for (const [language, sentence] of [
    ["en", "Please don't leave Zoë's garage door open after 9 p.m."],
    ["zh", "明天早上七点叫我起床。"],
  ] as const) {
    await page.getByLabel("Language").selectOption(language);
    await page.getByRole("textbox", { name: "Sentence" }).fill(sentence);
    const svg = arclet(["parse", "--model", language, "--from", "lines", "--to", "svg"], sentence).toString();
    const expected = [...svg.matchAll(/ d="([^"]*)"/g)].map((match) => match[1]);
    const paths = () =>
      page.locator("#tree path").evaluateAll((all) => all.map((it) => it.getAttribute("d")));
    await expect.poll(paths).toEqual(expected);
  }
  await expect(page.locator("#score")).toHaveText("4 of 5 are right");
});

test("a tag and a relation are explained, to a pointer and to the keyboard", async ({ page }) => {
  const sentence = page.getByRole("textbox", { name: "Sentence" });
  await sentence.fill("open the door");
  await labels(page).getByText("obj").hover();
  await expect(page.locator("#meaning")).toContainText("obj: the object");
  await sentence.focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await expect(page.locator("#meaning")).toContainText("VERB: a verb");
});

test("an error is shown at its place, and a new rule mends an example", async ({ page }) => {
  const rules = page.getByRole("textbox", { name: "Rules" });
  const start = await rules.inputValue();
  const line = start.split("\n").length;
  await rules.fill(`${start}action blinds_open: "💡" @shades`);
  await expect(page.locator("#gutter mark")).toHaveText(String(line));
  await expect(page.locator("#rules-problem")).toContainText(`line ${line}: column`);
  await expect(button(page, "Download the blob with these rules")).toBeDisabled();
  await button(page, "Go there").click();
  expect(await rules.evaluate((it: HTMLTextAreaElement) => it.value.slice(it.selectionStart))).toMatch(
    /^@?shades$/,
  );

  await rules.fill(`${start}action blinds_open: open shades`);
  await row(page, 7).locator("summary").click();
  await expect(row(page, 7).locator(".why")).toContainText(/blinds_open: .*shades/);
  await rules.fill(`${start}action blinds_open: open shades|blinds`);
  await expect(page.locator("#score")).toHaveText("8 of 8 are right");
});

test("an example can be added, accepted and removed by keyboard", async ({ page }) => {
  await button(page, "Add an example").press("Enter");
  await page.keyboard.type("set the attic lamp to 12.5 percent", { delay: 10 });
  await expect(row(page, 0)).toContainText(/Wrong.*light_set.*12.5.*expected: no action/s);
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await row(page, 0).getByText("Expect what it gives").press("Enter");
  await expect(page.locator("#score")).toHaveText("8 of 9 are right");
  await row(page, 0).locator(".actions").fill('[{"level": 1}]');
  await expect(row(page, 0).locator(".problem")).toContainText("needs the name of its `rule`");
  await row(page, 0).getByText("Remove").press("Enter");
  await expect(page.locator("#score")).toHaveText("7 of 8 are right");
  await page.keyboard.press("Enter");
  await expect(page.locator("#score")).toHaveText("8 of 9 are right");
});

test("one's own files give the bytes of convert, and outlast a reload", async ({ page }) => {
  const convert = (model: string, rules: string) =>
    arclet(["convert", model, "--rules", inCheckout(rules), "-o", "-"]);
  const download = () => save(page, "Download the blob with these rules");
  expect((await download()).equals(convert("en", "examples/home.rules"))).toBe(true);

  // As Windows saves it.
  const rules = readFileSync(inCheckout("examples/lamp.rules"), "utf8");
  await open(page, "Open rules…", Buffer.from(`\ufeff${rules.replaceAll("\n", "\r\n")}`, "utf16le"));
  await open(page, "Open examples…", readFileSync(inCheckout("examples/lamp.jsonl")));
  await open(page, "Open a blob…", convert("en-large", "examples/relations.rules"));
  await expect(page.locator("#costs")).toContainText("en-large");
  await page.getByRole("textbox", { name: "Sentence" }).fill("lamp off");
  await page.reload();

  await expect(page.locator("#sentence-actions")).toHaveText("off");
  await expect(page.locator("#score")).toContainText("of 10 are right");
  const expected = convert("en-large", "examples/lamp.rules");
  expect((await download()).equals(expected)).toBe(true);
  await expect(page.locator("#costs")).toContainText(`${expected.length.toLocaleString("en")} bytes`);
  expect((await save(page, "Save rules")).toString()).toBe(rules);
});

test("a bad file gets a message, and changes nothing", async ({ page }) => {
  const blob = readFileSync(inCheckout("core/models/blobs/atis.arclet"));
  for (const [name, content, message] of [
    ["Open a blob…", "some text", "Arclet"],
    ["Open a blob…", blob.subarray(0, 5000), "5000"],
    ["Open rules…", blob, "save it as UTF-8"],
    ["Open examples…", '{"text": "a", "actions": []}\n{"text": 1}', "line 2"],
    ["Open examples…", "", "no examples"],
    ["Open examples…", '["lights off", []]', "object"],
  ] as const) {
    await open(page, name, content);
    await expect(page.getByRole("alert")).toContainText(new RegExp(`mine was not opened: .*${message}`));
  }
  await page.reload();
  await expect(page.locator("#score")).toHaveText("7 of 8 are right");
});

test("neither undoing, nor a second tab, nor a full store loses work unnoticed", async ({
  page,
  context,
}) => {
  const rules = (tab: Page) => tab.getByRole("textbox", { name: "Rules" });
  await open(page, "Open rules…", "# opened");
  await expect(rules(page)).toHaveValue("# opened\n");
  await rules(page).fill("# edited");
  await button(page, "Undo").click();
  await expect(rules(page)).toHaveValue(/A smart home/);
  await button(page, "Undo").click();

  const other = await context.newPage();
  await other.goto("/");
  await expect(rules(other)).toHaveValue("# edited");
  await rules(other).fill("# from the other tab");
  await expect(rules(page)).toHaveValue("# from the other tab");
  await other.close();

  await open(page, "Open examples…", JSON.stringify({ text: "a", actions: [], note: "x".repeat(6e6) }));
  await expect(page.locator("#unsaved")).toContainText("A reload would lose");
  await button(page, "Undo").click();
  await expect(page.locator("#unsaved")).toBeHidden();
});

test("text stays text", async ({ page }) => {
  const markup = '</text><img src=x onerror="throw 1"><b>&amp;';
  await page.getByRole("textbox", { name: "Sentence" }).fill(markup);
  await open(page, "Open examples…", JSON.stringify({ text: markup, actions: [{ rule: markup }] }));
  await row(page, 0).locator("summary").click();
  await expect(row(page, 0).locator(".expected")).toContainText(markup);
  await expect(page.locator("#tree")).toContainText("<");
  await expect(page.locator("img, b")).toHaveCount(0);
});

test("it fits a narrow screen", async ({ page }, { outputDir }) => {
  await row(page, 7).locator("summary").click();
  for (const width of [1280, 340]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    await page.screenshot({ path: `${outputDir}/${width}.png`, fullPage: true });
  }
});
