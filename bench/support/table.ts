export const time = (ms: number): string =>
  ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`

export const mebibytes = (kibibytes: number): string => `${(kibibytes / 1024).toFixed(1)} MiB`

export const judge = (holds: boolean): string => (holds ? 'met' : '**missed**')

export const printRow = (cells: string[]): void => console.log(`| ${cells.join(' | ')} |`)

/** Rows are printed as they are measured, so the columns are not padded. */
export function printHead(headings: string[]): void {
  console.log()
  printRow(headings)
  printRow(headings.map(() => '---'))
}
