error flush: pyproject\.toml changed significantly since poetry\.lock|Because .* version solving failed

== sample, written
Installing dependencies from lock file
pyproject.toml changed significantly since poetry.lock was last generated. Run `poetry lock` to fix the lock file.
== reading
line: pyproject.toml changed significantly since poetry.lock was last generated. Run `poetry lock` to fix the lock file.
error: pyproject.toml changed significantly since poetry.lock was last generated. Run `poetry lock` to fix the lock file.
