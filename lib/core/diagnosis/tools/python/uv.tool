context heading: × (?:No solution found when resolving|Failed to (?:download|build))
error under=1: (?:╰─▶|├─▶) (.*)
error: (?:error: )?(The lockfile at .* needs to be updated)

== sample, written
  × No solution found when resolving dependencies:
  ╰─▶ Because there is no version of cart==9.1 and you require cart==9.1, we can conclude that your requirements are unsatisfiable.
== reading
line: ╰─▶ Because there is no version of cart==9.1 and you require cart==9.1, we can conclude that your requirements are unsatisfiable.
error: Because there is no version of cart==9.1 and you require cart==9.1, we can conclude that your requirements are unsatisfiable.
