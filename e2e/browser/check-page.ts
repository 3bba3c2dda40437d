import path from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { type Page, expect } from '@playwright/test';

const PHONE = { width: 375, height: 667 };

async function violations(page: Page, only?: string[]) {
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  const results = await (only ? axe.withRules(only) : axe).analyze();
  return results.violations.map(({ id, nodes }) => ({
    id,
    nodes: nodes.slice(0, 3).map(({ html, failureSummary }) => `${html} ${failureSummary}`),
  }));
}

/**
 * Holds the page as it stands to the console's bar: no axe violation, light or dark, and no sideways scroll on a phone.
 * With SCREENSHOTS set to a folder, it also saves the four views of a page that is given a name.
 */
export async function checkPage(page: Page, name?: string) {
  const desktop = page.viewportSize()!;
  const photograph = async (view: string) => {
    if (!process.env.SCREENSHOTS || !name) return;
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({
        path: path.join(process.env.SCREENSHOTS, `${name}-${view}-${colorScheme}.png`),
        fullPage: view === 'desktop',
        caret: 'initial',
      });
    }
  };

  await expect(page).toHaveTitle(/./);
  await page.evaluate(() => scrollTo(0, 0));
  await photograph('desktop');
  expect(await violations(page), 'axe, light').toEqual([]);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await violations(page, ['color-contrast', 'link-in-text-block']), 'axe, dark').toEqual([]);
  await page.emulateMedia({ colorScheme: 'light' });

  await page.setViewportSize(PHONE);
  await photograph('phone');
  expect(await page.evaluate(() => document.documentElement.scrollWidth), 'width on a phone').toBeLessThanOrEqual(
    PHONE.width,
  );
  await page.setViewportSize(desktop);
}
