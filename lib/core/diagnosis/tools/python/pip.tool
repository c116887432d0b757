error: ERROR: (No matching distribution found for .*|Cannot install .*|Could not open requirements file.*|Package .* requires a different Python.*|THESE PACKAGES DO NOT MATCH.*)
aside: ERROR: (Could not find a version that satisfies the requirement \S+)
detail rank=build_step: ERROR: Failed building (?:wheel|editable) for\b
generic: error: (?:subprocess-exited-with-error|metadata-generation-failed)|ERROR: pip's dependency resolver does not

== sample, written
ERROR: Could not find a version that satisfies the requirement cart==9.1 (from versions: 1.0, 1.1)
ERROR: No matching distribution found for cart==9.1
== reading
line: ERROR: No matching distribution found for cart==9.1
error: No matching distribution found for cart==9.1
