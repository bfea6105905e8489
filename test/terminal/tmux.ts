// A real terminal of 80 by 24, on a tmux server of its own, with a shell in a repository.
import { execFileSync, spawnSync } from 'node:child_process'
import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { test as anyTest, expect, onTestFinished } from 'vitest'
import { has } from '../onboarding/support.ts'
import { CLI } from '../support/paths.ts'
import { put } from '../support/world.ts'

export const test = anyTest.runIf(has('tmux') && has('less'))

export class Terminal {
  constructor({ world, dir }, env = {}) {
    const bin = join(world.dir, 'bin')
    put(join(bin, 'warpforge'), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`)
    chmodSync(join(bin, 'warpforge'), 0o755)
    this.env = { ...world.env, PATH: `${bin}:${world.env.PATH}`, PS1: '$ ', ...env }
    this.server = ['-u', '-f', '/dev/null', '-S', join(world.dir, 'tmux')]
    this.tmux('new-session', '-d', '-x', '80', '-y', '24', '-c', dir, 'sh', '-i')
    onTestFinished(() => void spawnSync('tmux', [...this.server, 'kill-server']))
  }

  tmux = (...args) => execFileSync('tmux', [...this.server, ...args], { env: this.env, encoding: 'utf8' })
  screen = (...options) => this.tmux('capture-pane', '-p', ...options).trimEnd()
  fact = (name) => this.tmux('display-message', '-p', `#{${name}}`).trim()
  press = (...keys) => this.tmux('send-keys', ...keys)

  type(line) {
    this.press('-l', line)
    this.press('Enter')
  }

  paste(text) {
    this.tmux('set-buffer', text)
    this.tmux('paste-buffer', '-p')
  }

  /** Runs a command, then says how it ended and whether the terminal's settings are as they were. */
  start(command) {
    put(
      join(this.env.HOME, 'command'),
      `before=$(stty -g)\n${command}\ncode=$?\n[ "$(stty -g)" = "$before" ] && echo "exit $code, restored"\n`,
    )
    this.type('clear; . ~/command')
  }

  shows = (expected) => expect.poll(() => this.screen()).toMatch(expected)
}
