// What the scripted model does in each part of a run.
import { join } from 'node:path'
import { block, finding } from '../../support/script.ts'
import { inOrder, readFile, text, writeFile } from './moves.ts'

export const isReview = ({ prompt }) => prompt.includes('"verdict"')

export const approval = text(`This is sound.${block({ verdict: 'approve', findings: [] })}`)
export const rejection = (description) =>
  text(`This needs work.${block({ verdict: 'request_changes', findings: [finding(description)] })}`)

/** Replaces sum.js with the agent's own tools. */
export const rewriteSum = (repo, content) =>
  inOrder(readFile(join(repo.dir, 'sum.js')), writeFile(join(repo.dir, 'sum.js'), content), text('Wrote sum.js.'))

/** A script in which the author makes these moves, and the reviewer approves. */
export const authorDoes = (author) => (request) => (isReview(request) ? approval : author(request))
