// The demo's small project, and the three versions of it that the scripted coder writes in turn.

export const TASK = 'fix the login bug: addresses must match in any case'

const login = (match: string): string => `export function login(accounts, email, password) {
  const account = accounts.find((one) => ${match})
  return account !== undefined && account.password === password
}
`

const tests = (more = ''): string => `import { login } from './login.mjs'

const accounts = ['ada@example.com', 'Grace@example.com'].map((email) => ({ email, password: 'secret' }))

function expectLogin(email, expected) {
  if (login(accounts, email, 'secret') === expected) return
  console.log(\`FAIL: \${email} should \${expected ? '' : 'not '}log in\`)
  process.exitCode = 1
}

expectLogin('ada@example.com', true)
expectLogin('ADA@example.com', true)
expectLogin('Grace@example.com', true)
expectLogin('nobody@example.com', false)
${more}`

export const SOURCE = 'login.mjs'
export const TESTS = 'login.test.mjs'
export const PROJECT = { [SOURCE]: login('one.email === email'), [TESTS]: tests() }

/** The first fails the tests, the second passes them with a hole, and the third is right. */
export const ATTEMPTS: { files: Record<string, string>; reply: string }[] = [
  {
    files: { [SOURCE]: login('one.email === email.toLowerCase()') },
    reply: 'The typed address is now put in lower case before the lookup.',
  },
  {
    files: { [SOURCE]: login("new RegExp('^' + email + '$', 'i').test(one.email)") },
    reply: 'Stored addresses have capitals too, so the match now ignores case on both sides.',
  },
  {
    files: {
      [SOURCE]: login('one.email.toLowerCase() === email.toLowerCase()'),
      [TESTS]: tests("expectLogin('.*', false)\n"),
    },
    reply: 'Both addresses are now compared as plain text, and a test covers ".*".',
  },
]

export const FINDING = {
  severity: 'high',
  file: SOURCE,
  line: 2,
  description: 'The address is read as a pattern: ".*" matches any account.',
}
