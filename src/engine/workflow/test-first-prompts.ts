export const testerPrompt =
  (): string => `Write tests for the task below, and do not carry it out. Another agent will then make your tests pass,
and may not change them.

<task>
{{task_prompt}}
</task>

Put the tests where this project keeps its own, in their style, so that its test command runs them. Test
behaviour that the task asks for, with its edge cases, and leave open whatever the task leaves open. The
tests must fail now because that behaviour is missing, and not from a mistake of their own. They must pass
the project's linters, as nobody can mend them later. Update any old test that the task makes wrong.

End with a short summary: the test files, the names and signatures that they expect, and why each fails now.`

export const testFirstPrompt =
  (): string => `Carry out the task below in this repository. Failing tests for it have been written: make them pass.

<task>
{{task_prompt}}
</task>

<tester_summary>
{{stages.tests.output}}
</tester_summary>

Do not change, add or remove a test, nor the way that tests are run. Solve the task in general, not only
for the tested inputs, with the smallest change that does so, in the style of the code around it. If a test
contradicts the task, ask, and do not work around it.

End with a short summary for the reviewers: what you changed and why, what you ran, and what you left undone.`
