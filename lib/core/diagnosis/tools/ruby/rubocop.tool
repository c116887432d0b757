lint: (\S+):\d+:\d+: [CWEFR]: (?:\[\w+\] )?(.*)
count: \d+ files? inspected, (\d+) offenses? detected

== sample, produced
$ rubocop --only Lint/UselessAssignment cart.rb
Inspecting 1 file
W
Offenses:
cart.rb:1:1: W: Lint/UselessAssignment: Useless assignment to variable - x.
x = 1
^
1 file inspected, 1 offense detected
== reading
line: cart.rb:1:1: W: Lint/UselessAssignment: Useless assignment to variable - x.
error: cart.rb: Lint/UselessAssignment: Useless assignment to variable - x.
