context begins: Running \d+ tests? using \d+ workers?
# The list under "N failed" leaves out the tests that passed when they were tried again.
count inside heading indented: (\d+) failed$
context inside closes: \d+ (?:flaky|skipped|passed|interrupted|did not run)
aside inside indented rank=exception: \w*Error: .*
test under: (?:(\[.*?\]) › )?(\S+\.[cm]?[jt]sx?):\d+:\d+ › (.*?)(?: (?:─)+)?$

== sample, written
Running 3 tests using 1 worker
  1) [chromium] › cart.spec.ts:3:5 › cart › adds ──────
    Error: expect(received).toBe(expected)
  1 failed
    [chromium] › cart.spec.ts:3:5 › cart › adds ──────
  1 flaky
    [chromium] › cart.spec.ts:9:5 › cart › pays ──────
  1 passed (4.1s)
== reading
line: [chromium] › cart.spec.ts:3:5 › cart › adds ──────
test: [chromium]: cart.spec.ts: cart › adds
only tests
