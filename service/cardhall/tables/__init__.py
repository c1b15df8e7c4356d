"""TableService: games that the server keeps. It may import `engine`, `serialization` and the stubs in `v1`.

A table is stored as its setup and a numbered list of changes, and any process can rebuild it from them. The
store takes each number once, so servers need no other lock, and no move is made twice. It takes a change only
on top of the one that its server saw last, so a failover that loses moves leaves every table whole.

`state/` is a table as plain data, `storage/` has the SQL, `running/` the tables that a process has in use,
and `calls/` the RPCs. Each imports only those before it.
"""
