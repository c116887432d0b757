context begins flush: Failures:$
test flush: rspec '?(\S+?)(?::\d+|\[[\d:]+\])'? # (.*)
test again inside indented rank=test_progress: \d+\) (.+)
count: \d+ examples?, (\d+) failures?(?:, \d+ pending)?(?:, (\d+) errors? occurred)?
diagnostic rank=tool: An error occurred while loading (\S+)\.$

== sample, produced
$ rspec cart_spec.rb
F
Failures:
  1) Cart adds
     Failure/Error: RSpec.describe("Cart"){ it("adds"){ expect(2).to eq(3) } }
       expected: 3
            got: 2
       (compared using ==)
     # ./cart_spec.rb:1:in `block (2 levels) in <top (required)>'
Finished in 0.01305 seconds (files took 0.08486 seconds to load)
1 example, 1 failure
Failed examples:
rspec ./cart_spec.rb:1 # Cart adds
== reading
line: rspec ./cart_spec.rb:1 # Cart adds
test: ./cart_spec.rb: Cart adds
only tests
