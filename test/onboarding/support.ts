import { spawnSync } from 'node:child_process'
import { chmodSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import which from 'which'
import { CLI } from '../support/paths.ts'
import { put } from '../support/world.ts'

export const has = (program) => which.sync(program, { nothrow: true }) !== null

/** Leaves on the world's PATH only `warpforge`, the system's tools and these programs, so no real agent is found. */
export function setPath(world, programs = {}) {
  const bin = join(world.dir, 'bin')
  mkdirSync(bin)
  symlinkSync(CLI, join(bin, 'warpforge'))
  symlinkSync(process.execPath, join(bin, 'node'))
  for (const tool of [
    'git',
    'sh',
    'env',
    'sleep',
    'ps',
    'kill',
    'uname',
    'bash',
    'zsh',
    'fish',
    'tmux',
    'mv',
    'ls',
  ].filter(has))
    symlinkSync(which.sync(tool), join(bin, tool))
  for (const [name, command] of Object.entries(programs)) {
    put(join(bin, name), `#!/bin/sh\n${command}\n`)
    chmodSync(join(bin, name), 0o755)
  }
  world.env.PATH = bin
}

/** A shell in a real terminal. */
export function openTerminal(repo, shell = 'sh') {
  const socket = join(repo.world.dir, 'tmux')
  const tmux = (...args) =>
    spawnSync('tmux', ['-u', '-S', socket, ...args], { cwd: repo.dir, env: repo.world.env, encoding: 'utf8' }).stdout
  tmux('-f', '/dev/null', 'new-session', '-d', '-x', '100', '-y', '60', shell)
  onTestFinished(() => tmux('kill-server'))
  const screen = (...options) => tmux('capture-pane', '-p', '-J', '-S', '-', ...options)
  return {
    screen,
    press: (...keys) => tmux('send-keys', ...keys),
    shows: (text) => expect.poll(screen).toContain(text),
  }
}
