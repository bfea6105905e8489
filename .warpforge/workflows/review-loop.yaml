# yaml-language-server: $schema=../schemas/workflow.schema.json
version: 2
name: Warpforge's own loop
description: The checks, a general review, and a closer look where a promise or the docs are touched.

stages:
  - id: implement
    prompt: |
      {{task_prompt}}

      Read docs/architecture.md first. Test through the built CLI with test/support/world.ts, and bring the page in
      docs/ that covers what you change up to date.
    max_rounds: 4
    checks:
      - use: checks
      - review:
          reviewers:
            - focus: Correctness, and whether a test would fail without the change.
            - focus: >-
                The promises. Can a tree be approved that did not pass every check? Does a kill at any point lose or
                repeat work? Are HEAD, the index or the user's edits touched?
              when: { changed: [src/engine/run/**, src/driver/**, src/git/**, src/state/**] }
            - focus: Whether each sentence and example in the docs is true of the code.
              when: { changed: [README.md, docs/**] }
