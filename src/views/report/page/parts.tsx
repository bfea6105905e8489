/** @jsxImportSource hono/jsx */
import type { Child } from 'hono/jsx'
import type { Tone } from '../standing.ts'

interface Holding {
  children: Child
}

export const Section = ({ id, title, note, children }: Holding & { id: string; title: string; note?: string }) => (
  <section id={id}>
    <h2>
      {title} {note && <small>{note}</small>}
    </h2>
    {children}
  </section>
)

export const Tag = ({ tone, children }: Holding & { tone: Tone }) => <span class={`tag ${tone}`}>{children}</span>

/** Says what the page leaves out, and where to find it. */
export const Cut = ({ children }: Holding) => <p class="cut">Cut: {children}</p>

/** Prose from outside, with what it has in backticks set as code. */
export const Prose = ({ text }: { text: string }) => (
  <span class="prose">{text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</span>
)

export const timeOf = (at: number): string => `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`
