lint: (Diff in \S+?)(?: at line |:)\d+:

== sample, produced
$ cargo fmt --check
Diff in /src/r/src/lib.rs:1:
-#[test] fn sums(){ assert_eq!(2,3); }
+#[test]
+fn sums() {
+    assert_eq!(2, 3);
+}
== reading
line: Diff in /src/r/src/lib.rs:1:
error: Diff in /src/r/src/lib.rs
