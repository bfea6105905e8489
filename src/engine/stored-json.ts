export const FORMAT = 1

export type Fields = Record<string, unknown>

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

export const areTexts = (...values: unknown[]): boolean => values.every((value) => typeof value === 'string')

export const isListOf = (value: unknown, fits: (item: unknown) => boolean): boolean =>
  Array.isArray(value) && value.every((item) => fits(item))

export const isObjectId = (value: unknown): boolean => typeof value === 'string' && /^[\da-f]{40,64}$/.test(value)

/** Milliseconds that a Date can hold. */
export const isTime = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value < 8e15

export function parseJson<T = unknown>(text = ''): T | undefined {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

export const toStoredJson = (record: object): string => JSON.stringify({ ...record, format: FORMAT })

/** A record that may come from anyone's repository, or why it cannot be read. Unknown fields are kept. */
export function fromStoredJson<T extends object>(text: string, fits: (fields: Fields) => boolean): T | string {
  try {
    const { format, ...fields } = JSON.parse(text)
    if (format > FORMAT) return 'was written by a newer version of Warpforge'
    return format === FORMAT && fits(fields) ? fields : 'is damaged'
  } catch {
    return 'is damaged'
  }
}
