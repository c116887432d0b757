context heading rank=tool: │ (Error: .*)
diagnostic under=3: │ +on (\S+) line \d+(?:, in (.*):)?

== sample, written
│ Error: Unsupported argument
│
│   on main.tf line 4, in resource "local_file" "cart":
== reading
line: Error: Unsupported argument │   on main.tf line 4, in resource "local_file" "cart":
error: Error: Unsupported argument: main.tf: resource "local_file" "cart"
