import Big from 'big.js';
import { z } from 'zod';

/** `amount` is a decimal with exactly the currency's number of places, so that no sum passes through a float. */
export type Money = { amount: string; currency: string };

export const currencySchema = z.string().regex(/^[A-Z]{3}$/, 'Write a currency as three capitals, like USD');

// ISO 4217, fixed here because Intl's figures move with the Node version and would move every digest with them.
const placesByCurrency = new Map<string, number>(
  Object.entries({
    0: 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF',
    3: 'BHD IQD JOD KWD LYD OMR TND',
    4: 'CLF UYW',
  }).flatMap(([places, codes]) => codes.split(' ').map((code) => [code, Number(places)] as const)),
);

export function currencyPlaces(currency: string): number {
  return placesByCurrency.get(currency) ?? 2;
}

/** Rounds half away from zero. Throws on anything that is not a finite decimal. */
export function money(amount: number | string, currency: string): Money {
  const places = currencyPlaces(currency);
  return { amount: new Big(amount).round(places, Big.roundHalfUp).toFixed(places), currency };
}

export function fromMinorUnits(units: number | string, currency: string): Money {
  return money(new Big(units).div(10 ** currencyPlaces(currency)).toString(), currency);
}

export function toMinorUnits(amount: number | string, currency: string): number {
  return new Big(money(amount, currency).amount).times(10 ** currencyPlaces(currency)).toNumber();
}

export function formatMoney({ amount, currency }: Money, locale = 'en-US'): string {
  const places = currencyPlaces(currency);
  const format = { style: 'currency', currency, minimumFractionDigits: places, maximumFractionDigits: places } as const;
  return new Intl.NumberFormat(locale, format).format(amount as Intl.StringNumericLiteral);
}
