lint: (?:[Ww]ould reformat:?|reformatted) \S
error: error: (cannot format .*)
generic: Oh no! |\d+ files? (?:would be )?reformatted

== sample, produced
$ black --check cart.py
would reformat cart.py
Oh no! 💥 💔 💥
1 file would be reformatted.
== reading
line: would reformat cart.py
error: would reformat cart.py
