"""How a store lies in its file: the SQL tables, the named values, the migrations, and the one opener."""
